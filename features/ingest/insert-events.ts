import { addToRollups } from "@/features/analytics";
import { recomputeNextSteps } from "@/features/blocked";
import { canChangeEpisodes, recomputeEpisodes } from "@/features/files";
import { recordSwitches } from "@/features/suggestions";
import { idArray, prepared, sql, toJson, type Transaction, uuidArray } from "@/server/database";
import { Contexts } from "./contexts";
import { type EventColumns, type PlacedEvent, toEventRow } from "./event-row";
import { forEachInTurns } from "./in-turns";
import { extendScopes } from "./scopes";
import { SessionHours } from "./session-hours";
import { extendSessions } from "./sessions";

/**
 * Stores events of one person with all that is derived from them. `takeOutOld` must remove any that are there already.
 * The caller holds the lock on that person's history. Returns the scopes that may now need rollups of their own.
 */
export async function insertEvents(
  transaction: Transaction,
  personId: number,
  events: PlacedEvent[],
  takeOutOld?: () => Promise<void>,
): Promise<number[]> {
  const [contexts, hours] = [new Contexts(), new SessionHours(personId)];
  if (takeOutOld) {
    // Taking events out takes the turn at the rollups, for which a batch that is adding the same context may wait.
    for (const event of events) contexts.idOf(event);
    await transaction.$executeRaw(contexts.insertion());
    await takeOutOld();
  }
  const { scopeIds, grownIds } = await extendScopes(transaction, personId, events);
  const sessionIds = await extendSessions(transaction, personId, events, scopeIds);
  const rows: EventColumns[] = [];
  await forEachInTurns(events, (event, index) => {
    const ids = {
      session: sessionIds.get(event.session),
      scope: scopeIds[index],
      context: contexts.idOf(event),
    };
    const row = toEventRow(event, ids);
    hours.add(event, row);
    rows.push(row);
  });
  await transaction.$executeRaw(prepared`
    WITH contexts AS (${contexts.insertion()}), hours AS (
      INSERT INTO session_hours SELECT * FROM json_populate_recordset(NULL::session_hours, ${toJson(hours.rows)}::json)
      ON CONFLICT (session_id, hour) DO UPDATE SET marks = session_hours.marks | excluded.marks
    )
    INSERT INTO events SELECT * FROM json_populate_recordset(NULL::events, ${toJson(rows)}::json)`);

  const sessionsOf = (some: PlacedEvent[]) => [
    ...new Set(some.flatMap(({ session }) => sessionIds.get(session) ?? [])),
  ];
  await recomputeEpisodes(transaction, sessionsOf(events.filter(canChangeEpisodes)));
  await recomputeNextSteps(transaction, [...sessionIds.values()]);
  const outcomes = events.filter(({ kind }) => kind === "outcome");
  if (outcomes.length > 0)
    await recordSwitches(
      transaction,
      sessionsOf(outcomes),
      outcomes.reduce((min, { at }) => Math.min(min, at), Infinity),
    );

  // Last, because all people's batches take turns at the rollups from here until they commit.
  const [from, to] = events.reduce<[number, number]>(
    ([min, max], { at }) => [Math.min(min, at), Math.max(max, at)],
    [Infinity, 0],
  );
  // Finding them by session takes a few look-ups, where their ids would take one each.
  const stored = sql`SELECT * FROM events
    WHERE session_id = ANY (${idArray([...sessionIds.values()])}) AND at >= ${new Date(from)} AND at <= ${new Date(to)}
      AND hour_of(at) >= hour_of(${new Date(from)}) AND (id IN (SELECT unnest(${uuidArray(events.map(({ id }) => id))}))) IS TRUE`;
  await transaction.$executeRaw(prepared`${addToRollups(stored, { personId })}`);
  return grownIds;
}
