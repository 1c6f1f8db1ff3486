import { addToRollups } from "@/features/analytics";
import { recomputeNextSteps } from "@/features/blocked";
import { canChangeEpisodes, recomputeEpisodes } from "@/features/files";
import { recordSwitches } from "@/features/suggestions";
import { idArray, join, prepared, raw, type Sql, sql, type Pipeline } from "@/server/database";
import type { PlacedEvent } from "./event-row";
import type { Layout } from "./lay-out";

/**
 * Stores events of one person with all that is derived from them. `takeOutOld` must remove any that are there already.
 * The caller holds the lock on that person's history, and writes no other events of theirs in this transaction.
 * Returns the scopes that may now need rollups of their own.
 */
export async function insertEvents(
  transaction: Pipeline,
  { personId, events, scopes, sessions, contexts, columns, rows, hours }: Layout,
  takeOutOld?: () => Promise<void>,
): Promise<number[]> {
  if (takeOutOld) {
    // Taking events out takes the turn at the rollups, for which a batch that is adding the same context may wait.
    await transaction.$executeRaw(contexts.insertion());
    await takeOutOld();
  }
  const scopeIds = scopes.ids(personId);
  const valueOf: Record<string, Sql> = {
    session_id: sql`${sessions.ids(personId)}[session_id]`,
    scope_id: sql`${scopeIds}[scope_id]`,
  };
  const valuesOf = (names: string[]) => join(names.map((name) => valueOf[name] ?? raw(name)));
  const [grownIds, sessionIds] = await Promise.all([
    scopes.store(transaction, personId),
    sessions.store(transaction, personId, scopeIds),
    transaction.$executeRaw(prepared`
    WITH contexts AS (${contexts.insertion()}), hours AS (
      INSERT INTO session_hours SELECT ${valuesOf(["hour", "session_id", "marks"])} FROM json_populate_recordset(NULL::session_hours, ${hours}::json)
      ON CONFLICT (session_id, hour) DO UPDATE SET marks = session_hours.marks | excluded.marks
    )
    INSERT INTO events (${raw(columns.join(", "))}) SELECT ${valuesOf(columns)} FROM json_populate_recordset(NULL::events, ${rows}::json)`),
  ]);

  const sessionsOf = (some: PlacedEvent[]) => [
    ...new Set(some.flatMap(({ session }) => sessionIds.get(session) ?? [])),
  ];
  const outcomes = events.filter(({ kind }) => kind === "outcome");
  await Promise.all([
    recomputeEpisodes(transaction, sessionsOf(events.filter(canChangeEpisodes))),
    recomputeNextSteps(transaction, [...sessionIds.values()]),
    outcomes.length > 0 &&
      recordSwitches(
        transaction,
        sessionsOf(outcomes),
        outcomes.reduce((min, { at }) => Math.min(min, at), Infinity),
      ),
  ]);

  // Last, because all people's batches take turns at the rollups from here until they commit.
  const [from, to] = events.reduce<[number, number]>(
    ([min, max], { at }) => [Math.min(min, at), Math.max(max, at)],
    [Infinity, 0],
  );
  // Finding them by session takes a few look-ups, where their ids would take one each. `xmin` is the transaction that wrote a row.
  const stored = sql`SELECT * FROM events
    WHERE session_id = ANY (${idArray([...sessionIds.values()])}) AND at >= ${new Date(from)} AND at <= ${new Date(to)}
      AND hour_of(at) >= hour_of(${new Date(from)}) AND xmin = (SELECT pg_current_xact_id()::xid)`;
  await transaction.$executeRaw(prepared`${addToRollups(stored, { personId })}`);
  return grownIds;
}
