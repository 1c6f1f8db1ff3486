import { goesOn } from "@/core/claude-code/waiting";
import { askRemotely } from "../approval/ask-remotely";
import type { Hook } from "../hook/read-hook";
import { notifyDesktop } from "./notify-desktop";

/** Takes what the hook would print, and gives what it is to print. No fault here changes that answer. */
export async function reachPerson(hook: Hook, answer: string): Promise<string> {
  try {
    if (hook.payload.hook_event_name === "PermissionRequest") {
      const added = await askRemotely(hook);
      return added ? JSON.stringify({ ...JSON.parse(answer || "{}"), ...added }) : answer;
    }
    if (!goesOn(hook.payload, answer)) await notifyDesktop(hook);
    return answer;
  } catch {
    return answer;
  }
}
