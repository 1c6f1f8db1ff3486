import { readCall } from "@/core/calls";
import { readRuns } from "@/core/commands";
import type { GateRun } from "@/core/events/schema";
import { type Gate, stageOfGate, timeoutSecondsOf, triesOf } from "@/core/policy";
import type { Random } from "./random";
import { ROOT, type ScriptedSession, type Setting } from "./scripted-session";
import type { Stack } from "./stacks";

const closingCheckOf = ({ checks }: Stack) => checks[1] as Stack["checks"][number];

export function listGateRollout(stack: Stack): [daysAgo: number, gate: Gate, reason: string][] {
  const { files, run } = stack.format;
  const closing = { id: "closing-check", on: "stop", run: closingCheckOf(stack).command } as const;
  return [
    [45, { id: "format", on: "edit", files, run, stage: "warn" }, "Reviews are full of formatting"],
    [36, { ...closing, stage: "log" }, "How often does a turn end on a failing check?"],
    [28, { id: "briefing", on: "session-start", brief: true, stage: "warn" }, "Say the rules up front"],
    [21, { ...closing, stage: "block" }, "Too often, and the agent can fix it"],
    [
      12,
      { id: "secrets", on: "commit", run: "gitleaks git --staged", stage: "log" },
      "A test key was committed",
    ],
  ];
}

/** Runs a made-up session's gates, for those that its policy has. */
export function gatePlayer(
  random: Random,
  session: ScriptedSession,
  { rules, stack }: Setting & { stack: Stack },
) {
  const gateOn = (trigger: Gate["on"]) => rules.policy.gates?.find(({ on }) => on === trigger);
  let lastEdited: string | undefined;

  function run(gate: Gate | undefined, ms: number, fields: Partial<GateRun> = {}) {
    if (!gate) return;
    const durationMs = fields.result === "timeout" ? timeoutSecondsOf(gate) * 1000 : random.around(ms);
    session.gate(gate.id, { on: gate.on, stage: stageOfGate(gate), result: "passed", durationMs, ...fields });
  }

  function atStop(repair: (file: string) => void) {
    const [gate, file, check] = [gateOn("stop"), lastEdited, closingCheckOf(stack)];
    if (!gate || !file) return;
    const runs = readRuns(readCall("Bash", { command: check.command }, { root: ROOT, cwd: ROOT, home: "/" }));
    const ending = (result: "passed" | "failed") => ({
      result,
      runs: runs.map((each) => ({ ...each, result })),
    });
    for (let tries = 0; ; tries++) {
      if (!random.chance(tries === 0 ? 0.1 : 0.35)) {
        run(gate, check.ms, random.chance(0.004) ? { result: "timeout" } : ending("passed"));
        break;
      }
      const gaveUp = tries === triesOf(gate) || undefined;
      const excerpt = check.error(file, random.between(5, 240));
      run(gate, check.ms, { ...ending("failed"), exitCode: 1, namedPaths: [file], excerpt, gaveUp });
      if (gaveUp || gate.stage !== "block") break;
      repair(file);
    }
    lastEdited = undefined;
  }

  return {
    atStart: () => run(gateOn("session-start"), 15),
    afterEdit(path: string) {
      if (!stack.files.includes(path)) return;
      lastEdited = path;
      run(gateOn("edit"), stack.format.ms, { path });
    },
    beforeCommit: () =>
      run(gateOn("commit"), 400, random.chance(0.15) ? { result: "missing", exitCode: 127 } : {}),
    atStop,
  };
}
