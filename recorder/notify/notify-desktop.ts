import { once } from "node:events";
import { digest } from "@/core/claude-code";
import { WAITING_NOTIFICATIONS } from "@/core/claude-code/waiting";
import type { Hook } from "../hook/read-hook";
import { ageOf, claimFile, remove } from "../machine/files";
import { privatePath } from "../machine/private-folder";
import { identifyRepo } from "../project/identity";
import { readChoices } from "./choices";
import { startNotifier } from "./start-notifier";

/** The same words from one session within this time are a burst, or a second install. */
const QUIET_MS = 3000;

export async function notifyDesktop({ payload, project }: Hook): Promise<void> {
  const { hook_event_name: event, notification_type: type = "", session_id: session } = payload;
  const { desktop } = readChoices();
  const isWaiting = event === "Notification";
  const state = isWaiting
    ? WAITING_NOTIFICATIONS.get(type)
    : event === "Stop"
      ? "finished"
      : "stopped on an error";
  if (!state || !desktop.includes(isWaiting ? "waiting" : "finished")) return;
  // Claude Code says that it is idle a minute after it has finished.
  if (type === "idle_prompt" && desktop.includes("finished")) return;

  const mark = privatePath("sessions", `${digest(session, state)}.notified`);
  if (ageOf(mark) > QUIET_MS) remove(mark);
  if (!claimFile(mark)) return;
  const notifier = startNotifier(
    `Claude Code ${state}`,
    `In ${identifyRepo(project.root, project.checkout).name}`,
  );
  await once(notifier, "spawn");
  notifier.unref();
}
