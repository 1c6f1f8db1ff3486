import { spellCommand, splitFlags, type Spellings } from "../commands";
import {
  ANY_ITEMS,
  compileWildcard,
  expandBraces,
  hasWildcard,
  matchesSequence,
  unescapePattern,
} from "../paths";
import { commandFromArgv, findScriptFile, programName, textsOf, type Command } from "../shell";

export interface CommandPattern {
  /** The program that it starts with, unless that is a wildcard. */
  program: string | undefined;
  matches(command: Spellings): boolean;
}

/** The spellings that patterns meet. A script has its own name too, whichever program runs it. */
export function listSpellings(command: Command): Spellings {
  const [path, ...args] = textsOf(findScriptFile(command));
  const own = spellCommand(command);
  return path ? [...own, ...spellCommand(commandFromArgv([programName(path), ...args]))] : own;
}

const PATTERN_WORD = /(?:\\[^]|"[^"]*"|'[^']*'|\S)+/g;

/** Each `{a,b}` alternative of a pattern as its words. Quotes group words, as in the shell. */
export function splitCommandPattern(pattern: string): string[][] {
  return (expandBraces(pattern) ?? [pattern]).map((alternative) =>
    (alternative.match(PATTERN_WORD) ?? []).map((word) =>
      word.replace(/(\\[^])|"([^"]*)"|'([^']*)'/g, "$1$2$3"),
    ),
  );
}

function compileWords(words: readonly string[]) {
  return words.map((word) => (word === "*" ? ANY_ITEMS : compileWildcard(word)));
}

function compileAlternative([first = "", ...rest]: string[]): CommandPattern {
  const program = hasWildcard(first) ? undefined : programName(unescapePattern(first));
  const words = [program === undefined ? first : first.replace(/^.*\/|\.(?:exe|cmd|bat)$/g, ""), ...rest];
  const inOrder = compileWords(words);

  // A lone star takes flags wherever they stand, so `git push * main` matches `git push origin main -u`.
  const isOpen = words.includes("*");
  const hasInnerStar = words.slice(0, -1).includes("*");
  const { flags, operands } = splitFlags(words);
  const flagMatchers = flags.map(compileWildcard);
  const operandMatchers = compileWords(operands);
  const matchesInAnyOrder = (form: Spellings[number]) =>
    matchesSequence(operandMatchers, form.operands) &&
    flagMatchers.every((matches) => form.flags.some(matches)) &&
    (isOpen || form.flags.every((flag) => flagMatchers.some((matches) => matches(flag))));

  return {
    program,
    matches: (spellings) =>
      spellings.some(
        (form) =>
          matchesSequence(inOrder, form.argv) ||
          ((flags.length > 0 || hasInnerStar) && matchesInAnyOrder(form)),
      ),
  };
}

/** A rule's pattern. A star that ends its last word, as in `npm run deploy*`, also takes further arguments. */
export function compileRulePattern(pattern: string): CommandPattern[] {
  return splitCommandPattern(pattern).map((words) =>
    compileAlternative(/[^\\]\*$/.test(words.at(-1) ?? "") ? [...words, "*"] : words),
  );
}

/** An exception's pattern. There the star stays in its word, or `rm -r tmp/*` would excuse `rm -r tmp/a src`. */
export function compileExceptionPattern(pattern: string): CommandPattern[] {
  return splitCommandPattern(pattern).map(compileAlternative);
}
