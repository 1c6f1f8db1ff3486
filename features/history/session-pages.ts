import { takeFromRollups } from "@/features/analytics";
import { IS_PAST_RETENTION } from "@/features/files";
import { db, idArray, raw, sql, type Statements } from "@/server/database";

/** Few enough that the embedded database's one connection is soon free again. */
const PAGE_SESSIONS = 25;

/** The ids of a person's sessions, a few at a time. */
export async function* listSessionPages(personId: number): AsyncGenerator<number[]> {
  const sessions = await db().session.findMany({
    where: { personId },
    select: { id: true },
    orderBy: { startedAt: "asc" },
  });
  for (let start = 0; start < sessions.length; start += PAGE_SESSIONS)
    yield sessions.slice(start, start + PAGE_SESSIONS).map(({ id }) => id);
}

/**
 * Removes the events of a person's sessions, and all that was derived from them. The caller holds the lock on that
 * person's history, and then either fills the sessions again or deletes them.
 */
export async function emptySessions(
  transaction: Statements,
  personId: number,
  sessionIds: number[],
): Promise<void> {
  const isTheirs = sql`session_id = ANY (${idArray(sessionIds)})`;
  await transaction.$executeRaw(sql`
    WITH steps AS (DELETE FROM next_steps WHERE event_id IN (SELECT id FROM events WHERE ${isTheirs} AND status = 'refused')),
      episodes AS (DELETE FROM episodes WHERE ${isTheirs} AND NOT ${raw(IS_PAST_RETENTION)}),
      switches AS (DELETE FROM switches WHERE ${isTheirs}),
      hours AS (DELETE FROM session_hours WHERE ${isTheirs})
    UPDATE sessions SET scope_ids = '{}' WHERE id = ANY (${idArray(sessionIds)})`);
  await takeFromRollups(transaction, sql`DELETE FROM events WHERE ${isTheirs} RETURNING *`, personId);
}
