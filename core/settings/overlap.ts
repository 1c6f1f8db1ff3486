import { foldArgv, splitFlags } from "../commands";
import { compileWildcard, hasWildcard, spellPathPattern, unescapePattern } from "../paths";
import { compileTools, listPatterns, splitCommandPattern, type RuleMatchers } from "../policy";
import type { NativeEntry } from "./native-entry";

/** The tools whose calls an entry of each kind can stop. Path entries also stop `cat` and the like. */
const STOPPED_TOOLS = {
  command: ["Bash"],
  read: ["Bash", "Read", "Grep", "Glob"],
  write: ["Bash", "Edit", "MultiEdit", "Write", "NotebookEdit"],
};

function namesMayMeet(a: string, b: string): boolean {
  if (!hasWildcard(a)) return compileWildcard(b)(unescapePattern(a));
  if (!hasWildcard(b)) return compileWildcard(a)(unescapePattern(b));
  const [startA = "", startB = ""] = [a, b].map((name) => name.split(/[*?[\\]/)[0]);
  const [endA = "", endB = ""] = [a, b].map((name) => name.split(/[*?\]\\]/).at(-1));
  return (
    (startA.startsWith(startB) || startB.startsWith(startA)) && (endA.endsWith(endB) || endB.endsWith(endA))
  );
}

/** Whether two lists agree as far as both go, up to the first item that stands for any number. */
function startsMayMeet(a: readonly string[], b: readonly string[], anyItems: string): boolean {
  for (const [index, name] of a.entries()) {
    const other = b[index];
    if (other === undefined || name === anyItems || other === anyItems) return true;
    if (!namesMayMeet(name, other)) return false;
  }
  return true;
}

function pathsMayMeet(entry: string, exception: string): boolean {
  const [a, b] = [entry.split("/"), exception.split("/")];
  // Under `**`, an exception for one file clears every entry whose last name cannot be that file's.
  const isFile = /\.\w+$/.test(exception);
  if (a[0] === "**" && a.length === 2 && isFile)
    return b.some((name) => name !== "**" && namesMayMeet(a[1] ?? "", name));
  return startsMayMeet(a, b, "**");
}

/** An exception takes flags in any order, and may name the command behind a wrapper or in another spelling. */
function commandsMayMeet(entry: string, exception: string[]): boolean {
  const operandsOf = (words: readonly string[]) => words.filter((word) => !word.startsWith("-"));
  const words = entry.split(" ");
  const wanted = [words, foldArgv(words)].map(operandsOf);
  if (exception[0] === "*" || WRAPPING.test(exception[0] ?? "")) return true;
  const { flags } = splitFlags(exception);
  if (!exception.some(hasWildcard) && splitFlags(words).flags.some((flag) => !flags.includes(flag)))
    return false;
  return [exception, foldArgv(exception)]
    .map(operandsOf)
    .some((spelling) => wanted.some((operands) => startsMayMeet(operands, spelling, "*")));
}

/** Native matching looks through these, so an exception that starts with one may be any command. */
const WRAPPING = /^(?:env|timeout|time|nice|nohup|stdbuf|xargs|sudo|command)$/;

/** Whether an entry could stop a call that the exception lets through. In doubt, it could. */
export function mayStopExcused(entry: NativeEntry, exception: RuleMatchers): boolean {
  const { kind, pattern } = entry;
  if (exception.tool !== undefined) {
    const tools = listPatterns(exception.tool);
    const isMet =
      kind === "tool"
        ? tools.some((tool) => namesMayMeet(`${pattern}*`, `${tool}*`) || tool.includes("{"))
        : STOPPED_TOOLS[kind].some(compileTools(tools));
    if (!isMet) return false;
  }
  if (kind === "command" && exception.command !== undefined) {
    return listPatterns(exception.command)
      .flatMap(splitCommandPattern)
      .some((words) => commandsMayMeet(pattern, words));
  }
  if ((kind === "read" || kind === "write") && (exception.read ?? exception.write) !== undefined) {
    return listPatterns(exception[kind])
      .flatMap(spellPathPattern)
      .some((path) => pathsMayMeet(pattern, path));
  }
  return true;
}
