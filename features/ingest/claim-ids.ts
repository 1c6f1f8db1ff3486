import { takeFromRollups } from "@/features/analytics";
import { prepared, sql, type Statements, uuidArray } from "@/server/database";
import type { ReceivedEvent } from "./event-row";

const DAY_MS = 24 * 3600_000;

/**
 * The months in which another report of these events could be, unless it was imported or retimed. A hook's event keeps
 * its time when it is sent again, so that the work does not grow with the months that are kept.
 */
function monthsAround(events: ReceivedEvent[]): [from: string, to: string] {
  if (events.some(({ isImported, isRetimed }) => isImported || isRetimed)) return ["-infinity", "infinity"];
  const times = events.map(({ at }) => at);
  const [first, last] = [new Date(Math.min(...times) - DAY_MS), new Date(Math.max(...times) + DAY_MS)];
  const month = (date: Date, later: number) =>
    new Date(Date.UTC(date.getUTCFullYear(), date.getUTCMonth() + later)).toISOString();
  return [month(first, 0), month(last, 1)];
}

/**
 * Gives the events that are to be stored: those with a new id, and those that supersede an imported twin. The
 * hook's report knows what the rules really did, so it has to win whichever of the two arrives first. What its
 * person has deleted, or retention would drop, is never stored again.
 */
export async function claimIds<Event extends ReceivedEvent>(
  transaction: Statements,
  events: Event[],
  personId: number,
) {
  const ids = uuidArray(events.map(({ id }) => id));
  const [from, to] = monthsAround(events);
  const [{ known, floor }] = await transaction.$queryRaw<
    [{ known: string | null; floor: Date | null }]
  >(prepared`
    WITH batch AS MATERIALIZED (SELECT ${ids} AS ids)
    SELECT greatest((SELECT max(at) FROM horizons), (SELECT at FROM erasures WHERE person_id = ${personId})) AS floor, (
      SELECT json_object_agg(replace(id::text, '-', ''), is_twin)::text FROM (
        SELECT id, is_imported AND (SELECT person_id FROM scopes WHERE scopes.id = scope_id) = ${personId} AS is_twin
        FROM (
          SELECT * FROM events WHERE id = ANY ((SELECT ids FROM batch)::uuid[]) AND at >= ${from}::timestamptz AND at < ${to}::timestamptz
          UNION ALL
          SELECT * FROM events WHERE id = ANY ((SELECT ids FROM batch)::uuid[]) AND (is_imported OR is_retimed)
            AND (at < ${from}::timestamptz OR at >= ${to}::timestamptz)
        ) stored
        UNION ALL
        SELECT id, false FROM erased_events WHERE id = ANY ((SELECT ids FROM batch)::uuid[])
      ) found
    ) AS known`);
  const isTwin: Record<string, boolean> = JSON.parse(known ?? "{}");
  const fresh = events.filter(
    ({ id, at, isImported }) =>
      at >= (floor?.getTime() ?? 0) && (!(id in isTwin) || (isTwin[id] && !isImported)),
  );
  const twinIds = fresh.flatMap(({ id }) => (id in isTwin ? id : []));
  const takeOutTwins = () =>
    takeFromRollups(
      transaction,
      sql`DELETE FROM events WHERE id = ANY (${uuidArray(twinIds)}) RETURNING *`,
      personId,
    );
  return { fresh, twinCount: twinIds.length, takeOutTwins };
}
