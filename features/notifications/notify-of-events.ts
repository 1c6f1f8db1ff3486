import type { HookEvent } from "@/core/events/schema";
import { UNFINISHED, WAITING_NOTIFICATIONS } from "@/core/claude-code/waiting";
import { prepared, type Statements } from "@/server/database";
import { type Notice, queueNotices } from "./outbox";

/**
 * Queues what a batch's new events call for, in its transaction, so that a resend tells nobody twice. With no
 * recent block, wait or end of a turn among them, it runs no query.
 */
export async function notifyOfEvents(
  transaction: Statements,
  personId: number,
  fresh: HookEvent[],
): Promise<void> {
  const notices: Notice[] = [];
  for (const event of fresh) {
    if (event.isImported) continue;
    const notice = event.outcome ? describeBlock(event) : describePause(event, personId);
    if (!notice) continue;
    if (event.detail === "permission_prompt") {
      const asked = await transaction.$queryRaw<object[]>(prepared`
        SELECT FROM approvals WHERE person_id = ${personId} AND session = ${event.session} AND status = 'pending'`);
      if (asked.length > 0) notice.toldBy = "approval";
    }
    notices.push(notice);
  }
  await queueNotices(transaction, notices);
}

/** It names no person: a team's channel is no place to be singled out. */
function describeBlock({ id, at, repo, call, outcome }: HookEvent): Notice | undefined {
  const { status, refusedBy, rule } = outcome ?? {};
  if (status !== "refused" || !rule || !call || (refusedBy !== "rule" && refusedBy !== "native")) return;
  const { tool, target } = call;
  const what = tool === "Bash" && target ? target : `${tool} ${target ?? ""}`;
  return {
    topic: "block",
    at,
    repoKey: repo.key,
    lines: [`${repo.name}, rule ${rule}: ${what}`],
    path: `/events?event=${id}`,
    data: { event: id, repo: repo.name, rule, tool, target },
  };
}

function describePause(event: HookEvent, personId: number): Notice | undefined {
  const { id, at, kind, detail = "", repo, branch, session } = event;
  const waitsFor = kind === "notification" ? WAITING_NOTIFICATIONS.get(detail) : undefined;
  if (!waitsFor && (kind !== "stop" || detail === UNFINISHED)) return;
  const state = waitsFor ?? (detail === "failure" ? "stopped on an error" : "finished");
  return {
    topic: waitsFor ? "waiting" : "finished",
    at,
    personId,
    repoKey: repo.key,
    // Claude Code says that it is idle a minute after it has finished.
    toldBy: detail === "idle_prompt" ? "finished" : undefined,
    lines: [`${repo.name}${branch ? ` (${branch})` : ""}: ${state}`],
    path: `/events?event=${id}`,
    data: { event: id, repo: repo.name, branch, session, detail },
  };
}
