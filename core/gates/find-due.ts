import { readCall, type Touch } from "../calls";
import { type Payload, textFieldOf } from "../claude-code/payload";
import type { OpenCall } from "../claude-code/recording";
import { NOT_SOURCE } from "../commands/shell-edits";
import { EDIT_TOOLS } from "../events/schema";
import { isInRepo, type Place } from "../paths";
import { type Gate, type Policy, stageOfGate } from "../policy";
import { ELLIPSIS, isAmong } from "../shell";
import { type GitStep, listGitSteps } from "./git-steps";
import { compileScope, fitsName, listRunning } from "./scope";

/** What a hook has to do for gates. Whether their files have changed is for the one who can ask git. */
export interface Due {
  gates: Gate[];
  /** The files that the call writes. */
  paths?: string[];
  /** The call also wrote files that it does not name, as with a glob or `xargs`. */
  hasUnnamedPaths?: boolean;
  /** The git commands of a line that commits or pushes. */
  steps?: GitStep[];
}

/** Each is asked only where the answer depends on it, since every hook comes through here. */
interface Surroundings {
  place(): Place;
  /** How the call began, if that was seen. */
  findStart(): OpenCall | undefined;
  /** Whether a review's critical findings or an edit's failure are still open. */
  hasOpenWork(): boolean;
}

/** Undefined where the hook has nothing to do for gates. */
export function findDue(policy: Policy, payload: Payload, around: Surroundings): Due | undefined {
  const running = listRunning(policy);
  const on = (...triggers: Gate["on"][]) => running.filter((gate) => triggers.includes(gate.on));
  const { agent_type: agent, hook_event_name: event } = payload;
  switch (event) {
    case "PreToolUse":
      return findGitGates(on("commit", "push"), payload, around);
    case "PostToolUse":
    case "PostToolUseFailure":
      return findEditGates(on("edit"), payload, around);
    case "SubagentStart":
    case "SubagentStop":
      // Compaction ends with a SubagentStop that has no type.
      return unlessEmpty({
        gates: on("subagent-stop").filter(
          (gate) => agent && fitsName(gate.agent, [agent]) && (gate.review || event === "SubagentStop"),
        ),
      });
    case "Stop": {
      const mayHold = running.filter(
        (gate) => gate.review || (gate.on === "edit" && stageOfGate(gate) === "block"),
      );
      const gates = [...(mayHold.length > 0 && around.hasOpenWork() ? mayHold : []), ...on("stop")];
      return policy.summary || policy.suggestions ? { gates } : unlessEmpty({ gates });
    }
    // A background task's report starts a turn that no person asked for, in which tries must not begin again.
    case "UserPromptSubmit":
      return payload.prompt?.startsWith("<task-notification>") &&
        on("stop", "subagent-stop", "edit").length > 0
        ? { gates: [] }
        : undefined;
    // Any gate needs to know where the session began, and that the settings leave it time.
    case "SessionStart":
      return policy.gates?.length || policy.summary || policy.suggestions
        ? { gates: on("session-start") }
        : undefined;
    default:
      return undefined;
  }
}

function unlessEmpty(due: Due): Due | undefined {
  return due.gates.length > 0 ? due : undefined;
}

function findGitGates(gates: Gate[], payload: Payload, around: Surroundings): Due | undefined {
  const line = textFieldOf(payload.tool_input, "command");
  if (!gates.some(({ on }) => line?.includes(on))) return undefined;
  const call = readCall(payload.tool_name ?? "", payload.tool_input, around.place());
  const steps = listGitSteps(call);
  return unlessEmpty({
    gates: gates.filter(({ on }) => steps.some(({ verb }) => verb === on)),
    paths: call.writes,
    steps,
  });
}

function findEditGates(gates: Gate[], payload: Payload, around: Surroundings): Due | undefined {
  if (gates.length === 0) return undefined;
  const { tool_name: tool, tool_input: input, hook_event_name: event } = payload;
  // A line that fails may have edited files first. A file tool that fails has not.
  const isEdit = event === "PostToolUse" && EDIT_TOOLS.some((name) => name === tool);
  if (!tool || (!isEdit && tool !== "Bash")) return undefined;
  // The line was read when it began, and most lines write nothing.
  const start = around.findStart();
  const facts = start?.start.call.facts;
  if (!isEdit && facts && !facts.writes && !facts.isCut) return undefined;
  // An outcome's payload names the folder that the call left the shell in.
  const place = { ...around.place(), ...(start && { cwd: start.cwd }) };
  const touches = readCall(tool, input, place).touches.filter(
    (touch) => leavesContent(touch) && isInRepo(touch.path),
  );
  const isUnnamed = ({ isGlob, isGuess, path }: Touch) => isGlob || isGuess || path.includes(ELLIPSIS);
  const hasUnnamedPaths = !isEdit && touches.some(isUnnamed);
  // A log that a line redirects to is no edit, unless a gate asks for such files.
  const isAskedFor = (path: string) => gates.some((gate) => gate.files && compileScope(gate)(path));
  const paths = touches
    .filter(
      (touch) => isEdit || (!isUnnamed(touch) && (!NOT_SOURCE.test(touch.path) || isAskedFor(touch.path))),
    )
    .map(({ path }) => path);
  return unlessEmpty({
    gates: gates.filter((gate) => hasUnnamedPaths || paths.some(compileScope(gate))),
    paths,
    hasUnnamedPaths,
  });
}

function leavesContent({ effect, command }: Touch): boolean {
  return effect === "write" || (effect === "create" && isAmong(command?.program, "cp mv git"));
}
