/**
 * Anyone on the team can send any event, and an agent can name a file anything. What is taken from events for a
 * model to read must therefore be too plain to carry a sentence, and a command must be one that we would advise.
 */
import { readCall } from "@/core/calls";
import { readRuns } from "@/core/commands";
import { isSamePurpose, type Way } from "./ways";

const PLACE = { root: "/repo", cwd: "/repo", home: "/home" };

/** These only choose the environment that a project's own tool runs in. */
const RUNNER = /^(?:(?:uv|poetry|pipenv|pdm|hatch) run|(?:bundle|pnpm|yarn) exec|npx|bunx|python3? -m) /;

const countWords = (text: string) => text.match(/[A-Z]?[a-z]+|[A-Z]+/g)?.length ?? 0;

export function isPlainPath(path: string): boolean {
  const isPlainName = (name: string) =>
    /^[\w.@+$()[\]-]{1,50}$/.test(name) && !/^\.+$/.test(name) && countWords(name) <= 5;
  return path.length <= 120 && countWords(path) <= 12 && path.split("/").every(isPlainName);
}

/** A command family, perhaps behind a runner. It is read afresh, since what the event said of it may be untrue. */
function readPlainCommand(text: string): Way | undefined {
  const bare = text.replace(RUNNER, "");
  if (!/^[a-z][\w:-]{0,23}(?: [a-z][\w:-]{0,23}){0,2}$/.test(bare) || countWords(bare) > 5) return undefined;
  const call = readCall("Bash", { command: bare }, PLACE);
  const [run] = readRuns(call);
  if (!run || call.commands.length > 1) return undefined;
  const family = run.family.split(" ");
  const hasOperands = bare.split(" ").length > family.length + (bare.includes(" run ") ? 1 : 0);
  return hasOperands ? undefined : { words: text.split(" "), family, operands: [], check: run.check };
}

export const isPlainCheck = (family: string) => readPlainCommand(family)?.check !== undefined;

export function isPlainSwitch(tried: string, works: string): boolean {
  const [from, to] = [tried, works].map(readPlainCommand);
  if (!from || !to) return false;
  // These fetch what is not installed, so they may start only the program that was wanted anyway.
  if (/^(?:npx|bunx) /.test(works) && from.family.join() !== to.family.join()) return false;
  return isSamePurpose(from, to);
}
