import type { Call } from "../calls/call";
import { EVENT_LIMITS, type Run } from "../events/schema";
import { isAmong, type Command } from "../shell";
import { readCheck } from "./check";
import { type CommandRun, type LineOutput, readCheckResults } from "./check-results";
import { readFamily } from "./family";
import { FILTERS, RARELY_FAILS, SCENERY } from "./family-table";
import { readShellEdits } from "./shell-edits";

type Ending = "ok" | "failed" | undefined;

interface Hints {
  isTeamCheck: (command: Command) => boolean;
  /** Called only if a check's result depends on it. */
  readOutput?: () => LineOutput;
}

/** A program's name, and not text that happened to stand where one belongs. */
const PROGRAM = /^[\w.+:[-]{1,64}$/;

function isFilter({ isPiped, program, argv }: Command): boolean {
  return isPiped && (isAmong(program, FILTERS) || argv.includes("json.tool"));
}

/** The commands that a line is about. Each later list is used only if the ones before are empty. */
function listMainCommands({ commands }: Call): Command[] {
  // What a heredoc's script runs is not kept, so there the shell itself is the run.
  const hidesScript = new Set(commands.filter(({ isPrivate }) => isPrivate).map(({ parent }) => parent));
  const kept = commands.filter(
    (command) =>
      !command.isPrivate &&
      PROGRAM.test(command.program) &&
      (!command.isWrapper || hidesScript.has(command)) &&
      !isFilter(command),
  );
  const working = kept.filter(({ program }) => !isAmong(program, SCENERY));
  const scenery = kept.filter(({ program }) => program !== "cd");
  return (
    [working.filter(({ isAside }) => !isAside), working, scenery, kept].find((list) => list.length > 0) ?? []
  );
}

function isWithin(command: Command | undefined, outer: Command): boolean {
  return command !== undefined && (command === outer || isWithin(command.parent, outer));
}

function resultOf(command: Command, ending: Ending, suspects: Command[]): Run["result"] {
  if (ending === "ok") return command.passesWithLine ? "passed" : undefined;
  const isToBlame = command.mayFailLine && suspects.every((suspect) => isWithin(suspect, command));
  return ending === "failed" && isToBlame && suspects.length > 0 ? "failed" : undefined;
}

/** One family twice in a line is one run, which says only what is true of both. */
function merge(first: Run, second: Run): Run {
  const results = [first.result, second.result];
  const result = results.includes("failed") ? "failed" : results.includes(undefined) ? undefined : "passed";
  const [a, b] = [first.check, second.check];
  if (!a || !b) return { family: first.family, result, check: a ?? b };
  if (result === "failed" && first.result !== second.result) return first.result === result ? first : second;
  if (a.folder !== b.folder) return { ...first, result };
  const isAll = a.selection.length === 0 || b.selection.length === 0;
  const selection = isAll ? [] : [...new Set([...a.selection, ...b.selection])].sort();
  return {
    ...second,
    result,
    isFiltered: !isAll && (first.isFiltered || second.isFiltered),
    check: { ...a, selection },
  };
}

function withinLimits({ family, result, check, isFiltered, isBeforeEdits }: Run): Run {
  const { items, path } = EVENT_LIMITS;
  return {
    family,
    ...(result && { result }),
    ...(isFiltered && { isFiltered }),
    ...(isBeforeEdits && { isBeforeEdits }),
    ...(check && {
      check: { ...check, folder: check.folder.slice(0, path), selection: check.selection.slice(0, items) },
    }),
  };
}

function listRuns(call: Call, ending: Ending, isTeamCheck?: Hints["isTeamCheck"]): CommandRun[] {
  const mayHaveFailed = call.commands.filter(({ mayFailLine, isWrapper }) => mayFailLine && !isWrapper);
  const likely = mayHaveFailed.filter(
    ({ program, isPiped }) =>
      !isAmong(program, RARELY_FAILS) && !(isPiped && isAmong(program, "tail head tee cat")),
  );
  const suspects = likely.length === 0 && mayHaveFailed.length === 1 ? mayHaveFailed : likely;

  return listMainCommands(call).map((command) => {
    const family = readFamily(command);
    const result = resultOf(command, ending, suspects);
    return {
      command,
      family: family.name,
      result,
      ...readCheck(family, command, call.place, isTeamCheck?.(command)),
    };
  });
}

function mergeFamilies(all: Run[]): Run[] {
  const runs = new Map<string, Run>();
  for (const run of all) {
    const earlier = runs.get(run.family);
    runs.set(run.family, earlier ? merge(earlier, run) : run);
  }
  return [...runs.values()].slice(0, EVENT_LIMITS.items).map(withinLimits);
}

/** The command families in a call, each with its result where the line's `ending` says so of that command. */
export function readRuns(call: Call, ending?: Ending): Run[] {
  return mergeFamilies(listRuns(call, ending));
}

/** As `readRuns`, with what the output says of each check, and what the line edited. */
export function readEndedLine(call: Call, ending: Ending, { isTeamCheck, readOutput }: Hints) {
  const runs = listRuns(call, ending, isTeamCheck);
  const hasFailed = ending === "failed";
  if (ending && readOutput && runs.some(({ check, result }) => check && result !== "passed"))
    readCheckResults(call, runs, hasFailed, readOutput());
  const edits = ending ? readShellEdits(call, runs, hasFailed) : {};
  return { runs: mergeFamilies(runs), edits };
}
