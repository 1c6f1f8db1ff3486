import { lockHistory } from "@/features/analytics";
import { notifyOfEvents } from "@/features/notifications";
import type { TeamRedaction } from "@/features/redaction";
import type { Actor } from "@/server/auth";
import { inPipeline } from "@/server/database";
import { noteCheckouts } from "./checkouts";
import { claimIds } from "./claim-ids";
import type { ReceivedEvent } from "./event-row";
import { insertEvents } from "./insert-events";
import { layOut } from "./lay-out";

/** Stores the events that are new, with all that is derived from them, in one transaction. Gives how many, and the scopes that grew. */
export async function storeEvents(
  actor: Actor,
  events: ReceivedEvent[],
  repoIds: Map<string, number>,
  redaction: TeamRedaction,
): Promise<{ stored: number; grownIds: number[] }> {
  if (events.length === 0) return { stored: 0, grownIds: [] };
  const placed = events.map((event) =>
    Object.assign(event, { repoId: repoIds.get(event.repo.key) ?? 0, tokenId: actor.token?.id }),
  );
  const layout = await layOut(actor.id, placed);
  return inPipeline(async (transaction) => {
    await lockHistory(transaction, actor.id);
    const [{ fresh, twinCount, takeOutTwins }] = await Promise.all([
      claimIds(transaction, placed, actor.id),
      redaction.checkIsCurrent(transaction),
    ]);
    if (fresh.length === 0) return { stored: 0, grownIds: [] };
    const rows = fresh.length === placed.length ? layout : await layOut(actor.id, fresh);
    const [grownIds] = await Promise.all([
      insertEvents(transaction, rows, twinCount > 0 ? takeOutTwins : undefined),
      actor.token && noteCheckouts(transaction, actor.token.id, fresh, repoIds),
      notifyOfEvents(transaction, actor.id, fresh),
    ]);
    return { stored: fresh.length - twinCount, grownIds };
  });
}
