import type { HookEvent } from "@/core/events/schema";
import { prepared, toJson, type Transaction } from "@/server/database";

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

  /** Stretches the stored sessions, adding any that are new. Gives each one's id by its key, in the order of their places. */
  async store(transaction: Transaction, personId: number, scopeIds: number[]): Promise<Map<string, number>> {
    const spans = [...this.spans.values()].map(({ scopePlaces, ...span }) => ({
      ...span,
      scopes: [...scopePlaces].map((place) => scopeIds[place - 1]),
    }));
    // An upsert would use up an id for each batch of a session.
    const sessions = await transaction.$queryRaw<{ id: number; key: string }[]>(prepared`
      WITH batch AS (
        SELECT place, key, to_timestamp(first / 1000) AS first, to_timestamp(last / 1000) AS last, scopes
        FROM json_to_recordset(${toJson(spans)}::json) AS s (place int, key text, first float8, last float8, scopes int[])
      ), known AS (
        UPDATE sessions SET started_at = least(started_at, first), last_at = greatest(last_at, last),
          scope_ids = ARRAY(SELECT DISTINCT unnest(scope_ids || scopes))
        FROM batch WHERE person_id = ${personId} AND sessions.key = batch.key RETURNING id, sessions.key
      ), new AS (
        INSERT INTO sessions (person_id, key, started_at, last_at, scope_ids) SELECT ${personId}, key, first, last, scopes FROM batch
        WHERE key NOT IN (SELECT key FROM known) RETURNING id, key
      )
      SELECT id, key FROM (TABLE known UNION ALL TABLE new) both_kinds JOIN batch USING (key) ORDER BY place`);
    return new Map(sessions.map(({ key, id }) => [key, id]));
  }
}
