import type { HookEvent } from "@/core/events/schema";
import { prepared, toJson, type Transaction } from "@/server/database";

interface Span {
  key: string;
  first: number;
  last: number;
  scopes: (number | undefined)[];
}

/** Stretches the events' sessions to cover them, adding any that are new. Gives each session's id by its key. */
export async function extendSessions(
  transaction: Transaction,
  personId: number,
  events: HookEvent[],
  scopeIds: (number | undefined)[],
): Promise<Map<string, number>> {
  const spans = new Map<string, Span>();
  for (const [index, { session: key, at }] of events.entries()) {
    const span = spans.get(key) ?? { key, first: at, last: at, scopes: [] };
    spans.set(key, span);
    span.first = Math.min(span.first, at);
    span.last = Math.max(span.last, at);
    if (!span.scopes.includes(scopeIds[index])) span.scopes.push(scopeIds[index]);
  }
  // An upsert would use up an id for each batch of a session.
  const sessions = await transaction.$queryRaw<{ id: number; key: string }[]>(prepared`
    WITH batch AS (
      SELECT key, to_timestamp(first / 1000) AS first, to_timestamp(last / 1000) AS last, scopes
      FROM json_to_recordset(${toJson([...spans.values()])}::json) AS s (key text, first float8, last float8, scopes int[])
    ), known AS (
      UPDATE sessions SET started_at = least(started_at, first), last_at = greatest(last_at, last),
        scope_ids = ARRAY(SELECT DISTINCT unnest(scope_ids || scopes))
      FROM batch WHERE person_id = ${personId} AND sessions.key = batch.key RETURNING id, sessions.key
    ), new AS (
      INSERT INTO sessions (person_id, key, started_at, last_at, scope_ids) SELECT ${personId}, * FROM batch
      WHERE key NOT IN (SELECT key FROM known) RETURNING id, key
    )
    TABLE known UNION ALL TABLE new`);
  return new Map(sessions.map(({ key, id }) => [key, id]));
}
