import type { HookEvent } from "@/core/events/schema";
import { addToRollups } from "@/features/analytics";
import { recomputeNextSteps } from "@/features/blocked";
import { canChangeEpisodes, recomputeEpisodes } from "@/features/files";
import { notifyOfEvents } from "@/features/notifications";
import { recordSwitches } from "@/features/suggestions";
import type { Actor } from "@/server/auth";
import { db, sql, toJson, type Transaction } from "@/server/database";
import { noteCheckouts } from "./checkouts";
import { claimIds } from "./claim-ids";
import { toEventRow } from "./event-row";
import type { Scopes } from "./scopes";

/**
 * Stores the events that are new, with all that is derived from them, in one transaction, and returns how many.
 * Each step locks rows in a fixed order, so that overlapping batches wait and do not deadlock.
 */
export async function storeEvents(
  actor: Actor,
  events: HookEvent[],
  { scopeIdOf, repoIds }: Scopes,
): Promise<number> {
  await ensurePartitions(events);
  return db().$transaction(async (transaction) => {
    const { fresh, supersededCount } = await claimIds(transaction, events, actor.id);
    if (fresh.length === 0) return 0;
    const sessionIds = await extendSessions(transaction, actor.id, fresh, scopeIdOf);
    const rows = fresh.map((event) =>
      toEventRow(event, {
        session: sessionIds.get(event.session),
        scope: scopeIdOf(event),
        token: actor.token?.id,
      }),
    );
    await transaction.$executeRaw`
      WITH stored AS (
        INSERT INTO events SELECT * FROM json_populate_recordset(NULL::events, ${toJson(rows)}::json) RETURNING *
      ) ${addToRollups(sql`stored`, actor.id)}`;
    if (actor.token) await noteCheckouts(transaction, actor.token.id, fresh, repoIds);
    const changed = new Set(
      fresh.filter(canChangeEpisodes).flatMap((event) => sessionIds.get(event.session) ?? []),
    );
    await recomputeEpisodes(transaction, [...changed]);
    await recomputeNextSteps(transaction, [...sessionIds.values()]);
    const outcomeTimes = fresh.filter(({ kind }) => kind === "outcome").map(({ at }) => at);
    if (outcomeTimes.length > 0)
      await recordSwitches(transaction, [...sessionIds.values()], Math.min(...outcomeTimes));
    await notifyOfEvents(transaction, actor.id, fresh);
    return fresh.length - supersededCount;
  });
}

async function ensurePartitions(events: HookEvent[]): Promise<void> {
  const months = new Set(events.map(({ at }) => new Date(at).toISOString().slice(0, 7)));
  for (const month of months) await db().$executeRaw`SELECT ensure_event_partition(${new Date(month)})`;
}

/** The lock on a session's row also makes batches take turns at its episodes. */
async function extendSessions(
  transaction: Transaction,
  personId: number,
  events: HookEvent[],
  scopeIdOf: Scopes["scopeIdOf"],
) {
  const spans = new Map<
    string,
    { key: string; first: number; last: number; scopes: (number | undefined)[] }
  >();
  for (const event of events) {
    const { session: key, at } = event;
    const { first = at, last = at, scopes = [] } = spans.get(key) ?? {};
    if (!scopes.includes(scopeIdOf(event))) scopes.push(scopeIdOf(event));
    spans.set(key, { key, first: Math.min(first, at), last: Math.max(last, at), scopes });
  }
  const sessions = await transaction.$queryRaw<{ id: number; key: string }[]>`
    INSERT INTO sessions (person_id, key, started_at, last_at, scope_ids)
    SELECT ${personId}, key, to_timestamp(first / 1000), to_timestamp(last / 1000), scopes
    FROM json_to_recordset(${toJson([...spans.values()])}::json) AS s (key text, first float8, last float8, scopes int[])
    ORDER BY key
    ON CONFLICT (person_id, key) DO UPDATE SET
      started_at = least(sessions.started_at, excluded.started_at),
      last_at = greatest(sessions.last_at, excluded.last_at),
      scope_ids = ARRAY(SELECT DISTINCT unnest(sessions.scope_ids || excluded.scope_ids))
    RETURNING id, key`;
  return new Map(sessions.map(({ key, id }) => [key, id]));
}
