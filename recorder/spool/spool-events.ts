import type { HookEvent } from "@/core/events/schema";
import { attempt } from "../errors";
import type { Project } from "../project/project";
import { countLoss } from "./counts";
import { withoutPaused } from "./pauses";
import { Queue } from "./queue";
import { appendToLog, RECENT_LOG } from "./rolling-log";

export function queueOf({ origin, root }: Project): Queue {
  return origin ? Queue.forServer(origin) : Queue.forUnconnected(root);
}

/** Spools redacted events, but for those of a pause, and says whether that worked. It never throws. */
export function spoolEvents(project: Project, events: HookEvent[]): boolean {
  return appendEvents(project, withoutPaused(events));
}

export function appendEvents(project: Project, events: HookEvent[]): boolean {
  if (events.length === 0) return true;
  const lines = events.map((event) => `${JSON.stringify(event)}\n`).join("");
  try {
    queueOf(project).append(lines);
  } catch {
    countLoss("dropped", events.length);
    return false;
  }
  attempt(() => appendToLog(RECENT_LOG, lines));
  return true;
}

/** Hands over what a repository recorded before its policy named a server. */
export function adoptUnconnectedEvents({ origin, root }: Project): void {
  if (origin) Queue.forUnconnected(root).moveTo(Queue.forServer(origin));
}
