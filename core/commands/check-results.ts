import type { Call } from "../calls/call";
import type { Run } from "../events/schema";
import { isAmong, type Command } from "../shell";
import { didNotRun, isQuiet, readVerdict } from "./verdicts";

export interface CommandRun extends Run {
  command: Command;
}
type CheckRun = CommandRun & Required<Pick<Run, "check">>;

/** A finished line's output, without colours. It is read here and not kept. */
export interface LineOutput {
  text: string;
  /** The repository paths that its errors name, given where its checks ran. */
  namePaths(runs: Run[]): string[];
}

/** npm, pnpm and yarn announce each script that they start. */
const SCRIPT_START = /^(?:> (?:\S+@\S* )?([\w:-]+)(?: \/.*)?\n> |yarn run v.*\n\$ )/gm;
const ECHOED_EXIT = /^(?:.*(?:exit|rc|status|code)\w*[ :=]*)?(\d{1,3})\W*$/gim;
const TROUBLE = /(?<!\b0 |\bno )\b(?:errors?|fail(?:ed|ure)?|cannot|not found|killed|terminated)\b(?![\w-])/i;

/** Fills in the results that the line's exit code left open, from what the checks printed. */
export function readCheckResults(
  call: Call,
  runs: CommandRun[],
  hasFailed: boolean,
  output: LineOutput,
): void {
  const checks = runs.filter((run): run is CheckRun => run.check !== undefined);
  const isAlone = checks.length === 1;
  const open = checks.filter(({ result }) => !result);
  for (const run of open) {
    run.result =
      (isAlone ? readEchoedExit(call, output.text) : undefined) ??
      readVerdict(output.text, run.family, run.check.kind, isAlone);
  }
  separateTwins(open, output);
  if (hasFailed) followChain(runs, output.text);

  if (
    didNotRun(output.text) &&
    !checks.some(({ family, check }) => hasOwnFailure(output.text, family, check))
  ) {
    for (const run of runs) if (run.result !== "passed") run.check = undefined;
    return;
  }
  const hasFailure = checks.some(({ result }) => result === "failed");
  // After a failure, `&&` may have kept a silent check from running at all.
  if (hasFailure ? call.line?.includes("&&") && checks[0]?.result === "failed" : TROUBLE.test(output.text))
    return;
  for (const run of open) {
    const isSilent = isQuiet(run.family, run.check.kind) && isOutputWhole(call);
    if (!run.result && isSilent && !(hasFailed && run.command.mayFailLine)) run.result = "passed";
  }
}

function hasOwnFailure(text: string, family: string, { kind }: CheckRun["check"]): boolean {
  return readVerdict(text, family, kind, false) === "failed";
}

/** `npm test; echo "exit $?"`. After a pipe, `$?` is the filter's. */
function readEchoedExit({ line = "", commands }: Call, text: string): Run["result"] {
  const isPiped = commands.some((command) => command.isPiped);
  if (!/echo .*PIPESTATUS/.test(line) && (isPiped || !/[;\n] *echo .*\$\?/.test(line))) return undefined;
  const code = [...text.matchAll(ECHOED_EXIT)].at(-1)?.[1];
  return code === undefined ? undefined : code === "0" ? "passed" : "failed";
}

/** Silence means a pass only if errors would have been shown. */
function isOutputWhole({ commands, line = "" }: Call): boolean {
  const isSifted = commands.some(({ isPiped, program }) => isPiped && !isAmong(program, "tail head tee cat"));
  return !isSifted && !/>(?!&)|& *$/.test(line);
}

/** Two checks of one kind print alike. The paths in the errors, or the last script started, tell them apart. */
function separateTwins(checks: CheckRun[], output: LineOutput): void {
  const failed = checks.filter(({ result }) => result === "failed");
  const twins = failed.filter((run) =>
    failed.some((other) => other !== run && other.check.kind === run.check.kind),
  );
  if (twins.length === 0) return;
  const paths = output.namePaths(twins);
  const holdsError = ({ check: { folder, selection } }: CheckRun) =>
    paths.some(
      (path) =>
        (folder === "" || path.startsWith(`${folder}/`)) &&
        (selection.length === 0 || selection.some((chosen) => path.includes(chosen))),
    );
  if (twins.some(holdsError)) for (const run of twins) if (!holdsError(run)) run.result = undefined;
}

/** In a failed `a && b && c`, one command failed: those before it passed, and those after it never ran. */
function followChain(runs: CommandRun[], text: string): void {
  const chain = runs.filter(({ command }) => command.mayFailLine);
  const lastScript = [...text.matchAll(SCRIPT_START)].at(-1)?.[1];
  const isLastStarted = ({ family }: Run) => family.endsWith(` ${lastScript}`);
  const failed = chain.filter(({ result }) => result === "failed");
  const unproven = chain.slice(chain.findLastIndex(({ result }) => result === "passed") + 1);
  const culprit =
    failed.find(isLastStarted) ??
    failed[0] ??
    (unproven.length === 1 && chain.length > 1 ? unproven[0] : undefined) ??
    (unproven.every(({ family }) => /^p?npm /.test(family)) ? unproven.find(isLastStarted) : undefined);
  if (!culprit?.check) return;
  const at = chain.indexOf(culprit);
  for (const [index, run] of chain.entries())
    if (run.check) run.result = index < at ? "passed" : index === at ? "failed" : undefined;
}
