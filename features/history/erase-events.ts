import { addToRollups, lockHistory } from "@/features/analytics";
import { db, idArray, sql } from "@/server/database";
import { emptySessions, listSessionPages } from "./session-pages";

/**
 * Deletes a person's events, and takes them out of every figure. Nothing from before now is stored again. Their
 * share of months that retention has dropped stays in the team's totals, unnamed. Returns how many were deleted.
 */
export async function eraseEvents(personId: number): Promise<number> {
  await db().$transaction(async (transaction) => {
    await lockHistory(transaction, personId);
    const at = new Date();
    await transaction.erasure.upsert({ where: { personId }, create: { personId, at }, update: { at } });
  });
  let count = 0;
  for await (const ids of listSessionPages(personId)) {
    count += await db().$transaction(async (transaction) => {
      await lockHistory(transaction, personId);
      // A machine whose clock is ahead could send these again with a time that is still to come.
      const [{ erased }] = await transaction.$queryRaw<[{ erased: number }]>`
        WITH erased AS (
          INSERT INTO erased_events SELECT id FROM events WHERE session_id = ANY (${idArray(ids)}) ON CONFLICT DO NOTHING RETURNING id
        ), marks AS (DELETE FROM wrong_hits WHERE event_id IN (SELECT id FROM erased))
        SELECT count(*)::int AS erased FROM erased`;
      await emptySessions(transaction, personId, ids);
      await transaction.episode.deleteMany({ where: { sessionId: { in: ids } } });
      await transaction.session.deleteMany({ where: { id: { in: ids } } });
      return erased;
    });
  }
  await removeTraces(personId);
  return count;
}

/** What says where the person worked or that they ran something. Events that arrived meanwhile keep theirs. */
async function removeTraces(personId: number): Promise<void> {
  await db().$transaction(async (transaction) => {
    await lockHistory(transaction);
    const hasNoEvents = sql`NOT EXISTS (SELECT FROM events WHERE scope_id = scopes.id)`;
    await transaction.$executeRaw`
      WITH gone AS (DELETE FROM scopes WHERE person_id = ${personId} AND ${hasNoEvents} RETURNING id),
        episodes AS (DELETE FROM episodes WHERE scope_id IN (SELECT id FROM gone)),
        own AS (DELETE FROM segments WHERE person_id = ${personId} RETURNING id)
      DELETE FROM rollups WHERE segment_id = ANY (ARRAY(SELECT id FROM own))`;
    await transaction.$executeRaw`
      WITH unused AS (
        DELETE FROM segments s
        WHERE branch IS NOT NULL AND NOT EXISTS (SELECT FROM scopes WHERE branch = s.branch)
          OR folder IS NOT NULL AND NOT EXISTS (SELECT FROM scopes WHERE folder = s.folder)
        RETURNING id
      ) DELETE FROM rollups WHERE segment_id = ANY (ARRAY(SELECT id FROM unused))`;
    await transaction.$executeRaw`
      UPDATE rollups SET people = set_bit(people, ${personId}::int, 0)
      WHERE CASE WHEN length(people) > ${personId} THEN get_bit(people, ${personId}::int) = 1 END`;
    const newer = sql`SELECT * FROM events WHERE session_id = ANY (ARRAY(SELECT id FROM sessions WHERE person_id = ${personId}))`;
    await transaction.$executeRaw(addToRollups(newer, { personId, sign: 0 }));
  });
}
