import type { HookEvent } from "@/core/events/schema";
import { db, prepared } from "@/server/database";

/** Makes the table of each month that these events fall in, unless retention has passed it. */
export async function ensurePartitions(events: HookEvent[]): Promise<void> {
  const days = new Set(events.map(({ at }) => at - (at % (24 * 3600_000))));
  await db().$executeRaw(prepared`
    SELECT ensure_event_partition(month) FROM (
      SELECT DISTINCT date_trunc('month', day) AS month FROM unnest(${[...days].map((day) => new Date(day))}::timestamptz[]) day
    ) months WHERE month >= ALL (SELECT at FROM horizons)`);
}
