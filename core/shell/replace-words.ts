import type { Command } from "./command";

/** Whole words, and those to put in their place. */
export interface Replacement {
  from: readonly string[];
  to: readonly string[];
}

export interface LineEdit {
  pos: number;
  end: number;
  replacement: Replacement;
}

/** The command that was typed, which for `git` in `sudo git push` is `sudo`. */
export function typedCommandOf(command: Command): Command {
  return command.parent ? typedCommandOf(command.parent) : command;
}

/** Where a run of words starts. What follows `--` is data, however much it looks like an option. */
function findRuns(words: readonly string[], run: readonly string[], start: number): number[] {
  const dashes = words.indexOf("--", start);
  const end = dashes < 0 || run.includes("--") ? words.length : dashes;
  const starts: number[] = [];
  for (let at = start; at + run.length <= end; at++) {
    if (run.every((word, offset) => words[at + offset] === word)) starts.push(at);
  }
  return starts;
}

/**
 * Finds a command's own words in the line. There are none where they are quoted, come from a variable, stand in
 * a string for another shell, or could be mistaken for one another.
 */
export function findEdits(line: string, command: Command, replacements: readonly Replacement[]): LineEdit[] {
  const typed = typedCommandOf(command);
  const { node } = typed;
  if (!node?.name || command.isPrivate) return [];
  const words = [node.name, ...node.args];
  const texts = words.map(({ pos, end }) => line.slice(pos, end));
  // Positions are the line's only if nothing shifted them, as CRLF and escaped backticks do.
  if (words.some((word, index) => word.type !== "Word" || word.text !== texts[index])) return [];
  if (!command.args.every((arg) => typed.args.includes(arg))) return [];
  const start = typed === command ? 0 : words.length - command.argv.length;
  if (typed !== command && typed.args.length !== node.args.length) return [];

  const taken = new Set<number>();
  const edits: LineEdit[] = [];
  for (const replacement of replacements.toSorted((a, b) => b.from.length - a.from.length)) {
    const { from, to } = replacement;
    const [first, ...others] = findRuns(texts, from, start).filter((at) =>
      from.every((_, offset) => !taken.has(at + offset)),
    );
    if (first === undefined) continue;
    if (others.length > 0 || findRuns(command.argv, from, 0).length === 0) return [];
    const run = words.slice(first, first + from.length);
    const [pos = 0, end = 0] = [run[0]?.pos, run.at(-1)?.end];
    // A redirect may stand between two words.
    if (line.slice(pos, end).split(/(?:\s|\\\n)+/).length !== from.length) return [];
    for (const offset of from.keys()) taken.add(first + offset);
    const spaces = to.length > 0 ? 0 : (/^[ \t]+/.exec(line.slice(end, end + 100))?.[0].length ?? 0);
    const isLast = to.length === 0 && spaces === 0 && line[pos - 1] === " ";
    edits.push({ pos: isLast ? pos - 1 : pos, end: end + spaces, replacement });
  }
  const isEmptied = taken.size === words.length - start && edits.every((edit) => !edit.replacement.to[0]);
  return isEmptied ? [] : edits;
}

/** Every other character of the line stays as it was. */
export function applyEdits(line: string, edits: readonly LineEdit[]): string {
  let result = "";
  let at = 0;
  for (const { pos, end, replacement } of edits.toSorted((a, b) => a.pos - b.pos)) {
    result += line.slice(at, pos) + replacement.to.join(" ");
    at = end;
  }
  return result + line.slice(at);
}
