/** The types of Claude Code's Notification that mean it cannot go on without the person, and how to say so. */
export const WAITING_NOTIFICATIONS = new Map([
  ["permission_prompt", "needs your permission"],
  ["idle_prompt", "waits for your input"],
  ["elicitation_dialog", "has a question for you"],
]);
