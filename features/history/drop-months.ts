import { lockHistory } from "@/features/analytics";
import { db, raw } from "@/server/database";
import { sqlStateOf } from "@/server/database/sql-state";
import { log } from "@/server/observability/log";

const LOCK_NOT_AVAILABLE = "55P03";

/** The instant before which events were dropped and only totals remain, if any were. */
export async function readHorizon(): Promise<Date | null> {
  return (await db().horizon.aggregate({ _max: { at: true } }))._max.at;
}

/**
 * Drops the events of each UTC month that ended by `limit`, and ignores any that arrive for those months later.
 * The team's and its repositories' totals stay. Returns the months that it dropped, such as `2027-01`, which
 * are none while a backup or another long read holds the events.
 */
export async function dropMonthsBefore(limit: Date): Promise<string[]> {
  const at = new Date(Date.UTC(limit.getUTCFullYear(), limit.getUTCMonth()));
  if (at <= ((await readHorizon()) ?? new Date(0))) return [];
  return dropBefore(at).catch((error: unknown) => {
    if (sqlStateOf(error) !== LOCK_NOT_AVAILABLE) throw error;
    log().warn("Retention is put off until its next run, since a backup or a long query is reading events");
    return [];
  });
}

function dropBefore(at: Date): Promise<string[]> {
  return db().$transaction(async (transaction) => {
    await lockHistory(transaction);
    // Every batch and every view would wait behind a drop that waits.
    await transaction.$executeRaw`SET LOCAL lock_timeout = '2s'`;
    await transaction.horizon.createMany({ data: { at }, skipDuplicates: true });
    await transaction.$executeRaw`
      WITH steps AS (DELETE FROM next_steps WHERE event_id IN (SELECT id FROM events WHERE status = 'refused' AND at < ${at})),
        marks AS (DELETE FROM wrong_hits WHERE event_id IN (SELECT id FROM events WHERE kind = 'call' AND rules IS NOT NULL AND at < ${at})),
        switches AS (DELETE FROM switches WHERE at < ${at}),
        hours AS (DELETE FROM session_hours WHERE hour < ${at}),
        sessions AS (DELETE FROM sessions WHERE last_at < ${at})
      DELETE FROM rollups WHERE segment_id > 0 AND bucket + minutes * interval '1 minute' <= ${at}`;
    const old = await transaction.$queryRaw<{ name: string }[]>`
      SELECT relname::text AS name FROM pg_inherits JOIN pg_class ON oid = inhrelid
      WHERE inhparent = 'events'::regclass AND relname < 'events_' || to_char(${at}::timestamptz, 'YYYY_MM') ORDER BY 1`;
    for (const { name } of old) await transaction.$executeRaw`DROP TABLE ${raw(name)}`;
    return old.map(({ name }) => name.slice(-7).replace("_", "-"));
  });
}
