import { APPROVAL_LIMITS } from "../approval/protocol";
import type { SettingsScope } from "./scopes";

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

/** Claude Code runs this with `sh`, where a missing script would exit 2 and block every call. */
export const HOOK_COMMAND =
  '[ -f "$CLAUDE_PROJECT_DIR/.claude/hookline/hook" ] && exec bash "$CLAUDE_PROJECT_DIR/.claude/hookline/hook"; exit 0';

/** Matches the command of every scope. */
export const OUR_COMMAND = /hookline[/-]hook["']|hookline\.mjs" plugin-hook/;

/** Runs the person's own copy, which `login` makes, and never code from whatever folder they open. */
const USER_COMMAND =
  'for d in "${HOOKLINE_HOME:-$HOME/.local/state/hookline}" "$HOME/Library/Application Support/hookline" "${USERPROFILE:-$HOME}/AppData/Local/hookline"; do [ -f "$d/recorder/hookline-hook" ] && exec bash "$d/recorder/hookline-hook" personal; done; exit 0';

/** Sets `d` to the plugin folder beside `managed-settings.json`, which only an administrator can change. */
const FIND_MANAGED_FOLDER =
  'for d in /etc/claude-code/hookline "/Library/Application Support/ClaudeCode/hookline" "/c/Program Files/ClaudeCode/hookline"; do [ -d "$d" ] && break; done; ';

/** A hook that times out loses its block, so this leaves room for a cold start on a loaded machine. */
const TIMEOUT_SECONDS = 10;
/** The longest wait for a remote approval, and the requests before and after it. */
const APPROVAL_TIMEOUT_SECONDS = APPROVAL_LIMITS.maxWaitSeconds + 30;

interface Handler {
  /** In seconds. */
  timeout: number;
  statusMessage?: string;
}

export interface PromptHandler extends Handler {
  type: "prompt";
  prompt: string;
  if?: string;
  continueOnBlock?: boolean;
}

export interface HookGroup {
  matcher?: string;
  hooks: ((Handler & { type: "command"; command: string }) | PromptHandler)[];
}

export type Hooks = Record<string, HookGroup[]>;

/** The `hooks` object of `settings.json`. A group without a matcher applies to every tool. */
export function compileHooks(command = HOOK_COMMAND): Hooks {
  return Object.fromEntries(
    HOOK_EVENTS.map((event) => [
      event,
      groupsOf(command, event === "PermissionRequest" ? APPROVAL_TIMEOUT_SECONDS : undefined),
    ]),
  );
}

function groupsOf(command: string, timeout = TIMEOUT_SECONDS): HookGroup[] {
  return [{ hooks: [{ type: "command", command, timeout }] }];
}

/** A plugin only judges, so it needs only each call's start, and a session's to say when it cannot run. */
export function compilePluginHooks(folder = "${CLAUDE_PLUGIN_ROOT}", prelude = ""): Hooks {
  const run = `${prelude}node "${folder}/.claude/hookline/hookline.mjs" plugin-hook 2>/dev/null`;
  const systemMessage =
    "Hookline is not applying its rules: it needs Node.js 20 or later and its plugin folder.";
  return {
    PreToolUse: groupsOf(`${run}; exit 0`),
    SessionStart: groupsOf(`${run} || echo '${JSON.stringify({ systemMessage })}'`),
  };
}

export function compileScopeHooks(scope: SettingsScope): Hooks {
  if (scope === "managed") return compilePluginHooks("$d", FIND_MANAGED_FOLDER);
  return compileHooks(scope === "user" ? USER_COMMAND : HOOK_COMMAND);
}
