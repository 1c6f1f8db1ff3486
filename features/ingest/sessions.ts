import type { HookEvent } from "@/core/events/schema";
import { prepared, type Sql, sql, toJson, type Statements } from "@/server/database";

interface Span {
  place: number;
  key: string;
  first: number;
  last: number;
  scopePlaces: Set<number>;
}

/** The sessions of one batch's events. */
export class Sessions {
  private readonly spans = new Map<string, Span>();

  /** Stretches the event's session to cover it, and gives that session's place among the batch's, from 1. */
  add({ session: key, at }: HookEvent, scopePlace: number): number {
    let span = this.spans.get(key);
    if (!span)
      this.spans.set(
        key,
        (span = { place: this.spans.size + 1, key, first: at, last: at, scopePlaces: new Set() }),
      );
    span.first = Math.min(span.first, at);
    span.last = Math.max(span.last, at);
    span.scopePlaces.add(scopePlace);
    return span.place;
  }

  /** Stretches the stored sessions, adding any that are new. Gives each one's id by its key. */
  async store(transaction: Statements, personId: number, scopeIds: Sql): Promise<Map<string, number>> {
    const spans = [...this.spans.values()].map(({ key, first, last, scopePlaces }) => ({
      key,
      first,
      last,
      places: [...scopePlaces],
    }));
    // An upsert would use up an id for each batch of a session.
    const sessions = await transaction.$queryRaw<{ id: number; key: string }[]>(prepared`
      WITH batch AS (
        SELECT key, to_timestamp(first / 1000) AS first, to_timestamp(last / 1000) AS last,
          ARRAY(SELECT ids[place] FROM unnest(places) place) AS scopes
        FROM json_to_recordset(${toJson(spans)}::json) AS s (key text, first float8, last float8, places int[]), (SELECT ${scopeIds} AS ids) stored
      ), known AS (
        UPDATE sessions SET started_at = least(started_at, first), last_at = greatest(last_at, last),
          scope_ids = ARRAY(SELECT DISTINCT unnest(scope_ids || scopes))
        FROM batch WHERE person_id = ${personId} AND sessions.key = batch.key RETURNING id, sessions.key
      ), new AS (
        INSERT INTO sessions (person_id, key, started_at, last_at, scope_ids) SELECT ${personId}, key, first, last, scopes FROM batch
        WHERE key NOT IN (SELECT key FROM known) RETURNING id, key
      )
      TABLE known UNION ALL TABLE new`);
    return new Map(sessions.map(({ key, id }) => [key, id]));
  }

  /** SQL for an array of the id at each place, once they are stored. */
  ids(personId: number): Sql {
    return sql`(ARRAY(
      SELECT (SELECT id FROM sessions WHERE key = wanted AND person_id = ${personId})
      FROM json_array_elements_text(${toJson([...this.spans.keys()])}::json) WITH ORDINALITY batch (wanted, place) ORDER BY place
    ))`;
  }
}
