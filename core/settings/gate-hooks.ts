import { listRunning } from "../gates/scope";
import { expandBraces, spellPathPattern } from "../paths";
import {
  type Gate,
  GATE_LIMITS,
  type GateTrigger,
  listPatterns,
  type Policy,
  stageOfGate,
  timeoutSecondsOf,
} from "../policy";
import type { HookGroup, Hooks, PromptHandler } from "./hooks";

const EVENTS: Record<GateTrigger, string[]> = {
  edit: ["PostToolUse", "PostToolUseFailure"],
  commit: ["PreToolUse"],
  push: ["PreToolUse"],
  stop: ["Stop"],
  "subagent-stop": ["SubagentStop"],
  "session-start": ["SessionStart"],
};

export const GATE_EVENTS = [...new Set(Object.values(EVENTS).flat())];

/** For ending a command that has run out of time. */
const GRACE_SECONDS = 2;

/** How a prompt hook of ours is told from the team's own. */
export const OUR_PROMPT = /^Hookline gate [\w.-]+\. /;

function listCommandsAt(event: string, policy: Policy): Gate[] {
  // A blocking edit gate runs again at the end of the turn, on the files that it failed on.
  const isRerun = (gate: Gate) => event === "Stop" && gate.on === "edit" && stageOfGate(gate) === "block";
  return listRunning(policy).filter((gate) => gate.run && (EVENTS[gate.on].includes(event) || isRerun(gate)));
}

function extend(
  hooks: Hooks,
  describe: (event: string) => { seconds: number; statusMessage?: string },
): Hooks {
  const entries = Object.entries(hooks).map(([event, groups]) => {
    const { seconds, statusMessage } = describe(event);
    const extended = groups.map((group) => ({
      ...group,
      hooks: group.hooks.map((handler) => ({
        ...handler,
        timeout: handler.timeout + Math.min(seconds, GATE_LIMITS.timeoutSeconds),
        ...(statusMessage && { statusMessage }),
      })),
    }));
    return [event, extended] as const;
  });
  return Object.fromEntries(entries);
}

/** The person's own entry serves any repository, so it leaves the most time that gates may take. */
export function withRoomForGates(hooks: Hooks): Hooks {
  return extend(hooks, (event) => ({ seconds: GATE_EVENTS.includes(event) ? Infinity : 0 }));
}

/** Gives a repository's hooks the time and the status lines of its gates, and adds its prompt gates. */
export function withGates(hooks: Hooks, policy: Policy): Hooks {
  const extended = extend(hooks, (event) => {
    const gates = listCommandsAt(event, policy);
    // A tool event's entry also serves every call that no gate is due for, so it has no message unasked.
    const messages = gates
      .filter(({ on }) => EVENTS[on].includes(event))
      .flatMap(({ id, statusMessage }) => statusMessage ?? (event.includes("Tool") ? [] : `Running ${id}`));
    return {
      seconds: gates.reduce((sum, gate) => sum + timeoutSecondsOf(gate) + GRACE_SECONDS, 0),
      statusMessage: [...new Set(messages)].join(" · "),
    };
  });
  for (const gate of policy.gates ?? []) {
    if (gate.prompt === undefined || stageOfGate(gate) === "off") continue;
    const [event, group] = compilePrompt(gate, gate.prompt);
    (extended[event] ??= []).push(group);
  }
  return extended;
}

/** Claude Code's prompt hooks can only object. Each stage is the event and the wording at which that fits. */
function compilePrompt(gate: Gate, question: string): [event: string, HookGroup] {
  const isBlocking = stageOfGate(gate) === "block";
  const handler = (exemption: string, more: Partial<PromptHandler> = {}): PromptHandler => ({
    type: "prompt",
    prompt: `Hookline gate ${gate.id}. ${exemption}${question}`,
    timeout: gate.timeout ?? 30,
    ...(gate.statusMessage && { statusMessage: gate.statusMessage }),
    ...more,
  });
  // Without `continueOnBlock` an objection to a call ends the turn, and the model cannot fix anything.
  const only = (condition: string | undefined) => ({
    ...(condition && { if: condition }),
    continueOnBlock: true,
  });

  if (gate.on === "edit") {
    const paths = listPatterns(gate.files).flatMap(spellPathPattern);
    // In `if`, unlike in permissions, `Edit(…)` does not cover Write (seen in 2.1.358).
    const conditions = paths.flatMap((path) => [`Edit(/${path})`, `Write(/${path})`]);
    const hooks = (paths.length > 0 ? conditions : [undefined]).map((condition) =>
      handler("", only(condition)),
    );
    return ["PostToolUse", { matcher: "Edit|Write", hooks }];
  }
  if (gate.on === "commit" || gate.on === "push") {
    // `if` also lets through any line that it cannot read, such as one with `$(…)`.
    const exemption = `If the command does not run git ${gate.on}, answer ok. `;
    const hooks = [handler(exemption, only(`Bash(git ${gate.on} *)`))];
    return [isBlocking ? "PreToolUse" : "PostToolUse", { matcher: "Bash", hooks }];
  }
  const hooks = [handler(isBlocking ? "" : "If stop_hook_active is true, answer ok. ")];
  if (gate.on === "stop") return ["Stop", { hooks }];
  const agents = listPatterns(gate.agent ?? "?*")
    .flatMap((pattern) => expandBraces(pattern) ?? [])
    .map((name) =>
      name
        .replace(/[$()+.[\\\]^{|}]/g, "\\$&")
        .replaceAll("*", ".*")
        .replaceAll("?", "."),
    );
  return ["SubagentStop", { matcher: `^(?:${agents.join("|")})$`, hooks }];
}
