/** Never add WorktreeCreate, WorktreeRemove or MessageDisplay: a hook there replaces what Claude Code does. */
export const HOOK_EVENTS = [
  "PreToolUse",
  "PostToolUse",
  "PostToolUseFailure",
  "PostToolBatch",
  "PermissionRequest",
  "PermissionDenied",
  "Interrupt",
  "UserPromptSubmit",
  "SessionStart",
  "SessionEnd",
  "SubagentStart",
  "SubagentStop",
  "PreCompact",
  "Notification",
  "Stop",
  "StopFailure",
] as const;

export type HookEventName = (typeof HOOK_EVENTS)[number];

/** Claude Code runs this with `sh`, where a missing script would exit 2 and block every call. */
export const HOOK_COMMAND =
  '[ -f "$CLAUDE_PROJECT_DIR/.claude/hookline/hook" ] && exec bash "$CLAUDE_PROJECT_DIR/.claude/hookline/hook"; exit 0';

/** A hook that times out loses its block, so this leaves room for a cold start on a loaded machine. */
const TIMEOUT_SECONDS = 10;

export interface HookGroup {
  hooks: { type: "command"; command: string; timeout: number }[];
}

/** The `hooks` object of `settings.json`. A group without a matcher applies to every tool. */
export function compileHooks(command = HOOK_COMMAND): Record<string, HookGroup[]> {
  return Object.fromEntries(
    HOOK_EVENTS.map((event) => [
      event,
      [{ hooks: [{ type: "command", command, timeout: TIMEOUT_SECONDS }] }],
    ]),
  );
}
