import { readCall } from "../calls";
import { cleanOutput } from "../claude-code/failure-output";
import { readShellEnding } from "../claude-code/read-shell-ending";
import type { GateResult, GateRun, Run } from "../events/schema";
import { displayPath, type Place } from "../paths";
import { type Gate, type Policy, stageOfGate } from "../policy";

/** How a gate's command ended. */
export interface Execution {
  /** Absent where it was ended for taking too long. */
  exitCode?: number;
  /** Both streams, as they came. */
  output: string;
  durationMs: number;
}

/** What programs that start other programs say when theirs is not there. They exit as a failed check does. */
const NOT_INSTALLED = new RegExp(
  [
    /^npm (?:error|ERR!) (?:Missing script|could not determine executable|npx canceled due to missing)/,
    /^\s*(?:ERR_PNPM_(?:NO_SCRIPT|RECURSIVE_EXEC_FIRST_FAIL +Command \S+ not found)|error Command \S+ not found)/,
    /^Usage Error: Couldn't find a script named|^error: Script not found/,
    /^\S*python[\d.]*(?:\.exe)?: No module named|^error: Failed to spawn: |^Command not found: /,
    /^error: no such command: |^error: '\S+' is not installed for the toolchain/,
    /^make: \*\*\* No rule to make target [^\s,]+\. +Stop|^make: \*\*\* .* Error 127$/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "m",
);

/** A launcher's complaint is short. In a long output the same words are what some test printed. */
const MAX_COMPLAINT_LENGTH = 2000;

function readResult({ exitCode, output }: Execution): GateResult {
  if (exitCode === undefined) return "timeout";
  if (exitCode === 0) return "passed";
  const isComplaint = output.length <= MAX_COMPLAINT_LENGTH && NOT_INSTALLED.test(cleanOutput(output));
  // The shell's codes for a program that cannot be executed or found.
  return exitCode === 126 || exitCode === 127 || isComplaint ? "missing" : "failed";
}

/** What is kept of a gate's run, before redaction. `place` has the folder that it ran in. */
export function readRun(
  gate: Gate,
  execution: Execution,
  place: Place,
  policy?: Policy,
  path?: string,
): GateRun {
  const { exitCode, output, durationMs } = execution;
  const result = readResult(execution);
  const run = { on: gate.on, stage: stageOfGate(gate), result, durationMs, exitCode, path };
  if (result === "timeout") return run;
  if (result === "passed" && gate.on === "session-start") return run;

  // This line is only read. The command that ran had the path in its environment.
  const file = path === undefined ? "" : `FILE='${`${place.root}/${path}`.replaceAll("'", `'\\''`)}'\n`;
  const call = readCall("Bash", { command: file + (gate.run ?? "") }, place);
  const status = result === "passed" ? "ok" : "failed";
  const { runs, learned } = readShellEnding(call, { outcome: { status }, output }, policy);
  if (result === "missing" || gate.on === "session-start") return { ...run, excerpt: learned.excerpt };
  const checks = runs.filter((each) => each.check && each.result);
  const whole: Run = {
    family: `gate ${gate.id}`,
    result,
    check: {
      kind: gate.on === "edit" ? "lint" : "test",
      folder: displayPath(place.cwd, place),
      selection: path === undefined ? [] : [path],
    },
  };
  // A known check keeps its name, so that the agent's own run of it ends the same episode.
  const isExplained =
    checks.some((each) => each.result === result) && (result === "failed" || runs.length === 1);
  return {
    ...run,
    ...(result === "failed" && { namedPaths: learned.namedPaths, excerpt: learned.excerpt }),
    runs: isExplained ? checks : [...checks, whole],
  };
}
