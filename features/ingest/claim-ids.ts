import type { HookEvent } from "@/core/events/schema";
import { takeFromRollups } from "@/features/analytics";
import { sql, toJson, type Transaction } from "@/server/database";

/**
 * Gives the events that are to be stored: those with a new id, and those that supersede an imported twin. The
 * hook's report knows what the rules really did, so it has to win whichever of the two arrives first.
 */
export async function claimIds(transaction: Transaction, events: HookEvent[], personId: number) {
  const keysOf = (some: HookEvent[]) =>
    sql`json_populate_recordset(NULL::event_keys, ${toJson(some.map(({ id, at, isImported = false }) => ({ id, at: new Date(at), is_imported: isImported })))}::json)`;
  const idsOf = (joined: string | null) => new Set(joined?.replaceAll("-", "").split(","));

  const [{ claimed }] = await transaction.$queryRaw<[{ claimed: string | null }]>`
    WITH inserted AS (INSERT INTO event_keys SELECT * FROM ${keysOf(events)} ORDER BY id ON CONFLICT DO NOTHING RETURNING id)
    SELECT string_agg(id::text, ',') AS claimed FROM inserted`;
  const newIds = idsOf(claimed);
  const repeats = events.filter(({ id, isImported }) => !newIds.has(id) && !isImported);
  const twins =
    repeats.length === 0
      ? []
      : await transaction.$queryRaw<{ id: string; at: Date }[]>`
          SELECT id::text, at FROM event_keys k
          WHERE id = ANY (${repeats.map(({ id }) => id)}::uuid[]) AND is_imported AND EXISTS (
            SELECT FROM events e JOIN scopes ON scopes.id = scope_id WHERE e.id = k.id AND e.at = k.at AND person_id = ${personId}
          ) ORDER BY id FOR UPDATE`;
  const twinIds = idsOf(twins.map(({ id }) => id).join());
  if (twins.length > 0) {
    const removal = sql`DELETE FROM events WHERE (id, at) IN (SELECT id, at FROM json_populate_recordset(NULL::event_keys, ${toJson(twins)}::json)) RETURNING *`;
    await takeFromRollups(transaction, removal, personId);
    await transaction.$executeRaw`
      UPDATE event_keys SET at = live.at, is_imported = false
      FROM ${keysOf(repeats.filter(({ id }) => twinIds.has(id)))} live WHERE event_keys.id = live.id`;
  }
  return {
    fresh: events.filter(({ id }) => newIds.has(id) || twinIds.has(id)),
    supersededCount: twins.length,
  };
}
