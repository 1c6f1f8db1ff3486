import type { HookEvent } from "@/core/events/schema";
import { addDueSegments, lockHistory } from "@/features/analytics";
import { notifyOfEvents } from "@/features/notifications";
import type { TeamRedaction } from "@/features/redaction";
import type { Actor } from "@/server/auth";
import { db, prepared, reusePlans } from "@/server/database";
import { noteCheckouts } from "./checkouts";
import { claimIds } from "./claim-ids";
import type { ReceivedEvent } from "./event-row";
import { insertEvents } from "./insert-events";
import { layOut } from "./lay-out";

/** Stores the events that are new, with all that is derived from them, in one transaction, and returns how many. */
export async function storeEvents(
  actor: Actor,
  events: ReceivedEvent[],
  repoIds: Map<string, number>,
  redaction: TeamRedaction,
): Promise<number> {
  if (events.length === 0) return 0;
  await ensurePartitions(events);
  const placed = events.map((event) =>
    Object.assign(event, { repoId: repoIds.get(event.repo.key) ?? 0, tokenId: actor.token?.id }),
  );
  const layout = await layOut(actor.id, placed);
  const { count, grownIds } = await db().$transaction(async (transaction) => {
    await reusePlans(transaction);
    await lockHistory(transaction, actor.id);
    await redaction.checkIsCurrent(transaction);
    const { fresh, twinCount, takeOutTwins } = await claimIds(transaction, placed, actor.id);
    if (fresh.length === 0) return { count: 0, grownIds: [] };
    if (actor.token) await noteCheckouts(transaction, actor.token.id, fresh, repoIds);
    await notifyOfEvents(transaction, actor.id, fresh);
    return {
      count: fresh.length - twinCount,
      grownIds: await insertEvents(
        transaction,
        fresh.length === placed.length ? layout : await layOut(actor.id, fresh),
        twinCount > 0 ? takeOutTwins : undefined,
      ),
    };
  });
  await addDueSegments(grownIds);
  return count;
}

async function ensurePartitions(events: HookEvent[]): Promise<void> {
  const days = new Set(events.map(({ at }) => at - (at % (24 * 3600_000))));
  await db().$executeRaw(prepared`
    SELECT ensure_event_partition(month) FROM (
      SELECT DISTINCT date_trunc('month', day) AS month FROM unnest(${[...days].map((day) => new Date(day))}::timestamptz[]) day
    ) months WHERE month >= ALL (SELECT at FROM horizons)`);
}
