import { askRemotely } from "../approval/ask-remotely";
import type { Hook } from "../hook/handle-hook";
import { notifyDesktop } from "./notify-desktop";

/** Takes what the hook would print, and gives what it is to print. No fault here changes that answer. */
export async function reachPerson(hook: Hook, answer: string): Promise<string> {
  try {
    const said: { decision?: string; hookSpecificOutput?: object } = JSON.parse(answer || "{}");
    if (hook.payload.hook_event_name === "PermissionRequest") {
      const added = await askRemotely(hook);
      return added ? JSON.stringify({ ...said, ...added }) : answer;
    }
    // A gate that holds the agent, or tells it something, means that it has not finished.
    if (said.decision !== "block" && !said.hookSpecificOutput) await notifyDesktop(hook);
    return answer;
  } catch {
    return answer;
  }
}
