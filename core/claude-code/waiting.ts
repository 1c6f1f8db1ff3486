import { fieldOf, type Payload } from "./payload";

/** The types of Claude Code's Notification that mean it cannot go on without the person, and how to say so. */
export const WAITING_NOTIFICATIONS = new Map([
  ["permission_prompt", "needs your permission"],
  ["idle_prompt", "waits for your input"],
  ["elicitation_dialog", "has a question for you"],
]);

/** The `detail` of a stop after which the agent has more to do. */
export const UNFINISHED = "unfinished";

/** At such a Stop the agent is only waiting, and it stops again when its subagents are done. */
export function awaitsSubagents({ background_tasks: tasks = [] }: Payload): boolean {
  return tasks.some((task) => fieldOf(task, "type") === "subagent" && fieldOf(task, "status") === "running");
}

/** Whether the agent goes on after a Stop that got this answer. Context, too, gives it another step. */
export function goesOn(payload: Payload, printed: string): boolean {
  const answer: unknown = JSON.parse(printed || "{}");
  const context = fieldOf(fieldOf(answer, "hookSpecificOutput"), "additionalContext");
  return awaitsSubagents(payload) || fieldOf(answer, "decision") === "block" || context !== undefined;
}
