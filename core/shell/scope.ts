import type { Function as FunctionNode, SyntaxNode } from "unbash";
import type { Place } from "../paths";
import type { Bearing, Command, FileUse } from "./command";
import type { Word } from "./word";

export const SHELL_LIMITS = {
  /** Characters in a command line. */
  line: 4_000_000,
  /** Those of them that lie outside quoted heredocs. */
  parsedChars: 150_000,
  /** Characters times the brackets around each: the parser scans text once for each level that holds it. */
  nestedChars: 8_000_000,
  /** Units of work: a piece of syntax, four arguments, or a hundred characters or variables. */
  steps: 15_000,
  /** Further work, for samples of what those limits left unread. */
  sampleSteps: 5000,
  /** Past this much work, a loop or function is read once instead of once for each value. */
  unrolledSteps: 8000,
  /** Values of one loop that are followed singly. */
  loopValues: 64,
  /** Wrappers, scripts and functions inside one another. */
  depth: 24,
  /** Characters made by expanding variables and substitutions. */
  expansion: 4_000_000,
  /** Arguments of one command. */
  args: 2000,
} as const;

/** A list within its limit. What matters in a long one is as often last as first. */
export function keepEnds<Item>(items: Item[], limit: number): Item[] {
  return items.length > limit ? [...items.slice(0, limit / 2), ...items.slice(-limit / 2)] : items;
}

/** The state of one shell. A subshell works on a copy. */
export interface Scope {
  cwd: string;
  /** For `cd -` and `popd`. */
  earlierCwds: readonly string[];
  /** A plain variable is a list of one. The positional parameters are under `@`. */
  variables: Map<string, readonly Word[]>;
  /** Inside a function: the values that its `local` variables hide. */
  hidden?: Map<string, readonly Word[] | undefined>;
  exported: ReadonlySet<string>;
  functions: ReadonlyMap<string, { node: FunctionNode; visibleChars: number }>;
  exitsOnError: boolean;
  hasPipefail: boolean;
}

export function copyScope(scope: Scope): Scope {
  return { ...scope, variables: new Map(scope.variables), hidden: undefined };
}

/** Where in a line a piece of syntax stands. */
export interface Context extends Bearing {
  reader: Reader;
  scope: Scope;
  stdin?: Word;
  parent?: Command;
  isPiped: boolean;
  isAside: boolean;
  /** How much of the current script's text is kept. What stands beyond is private. */
  visibleChars: number;
  /** Where the last command that was read whole ends, in the current script. */
  progress: { end: number };
  depth: number;
}

export const NO_BEARING: Bearing = { passesWithLine: false, mayFailLine: false };

export interface LineFileUse extends FileUse {
  cwd: string;
  command?: Command;
}

/** What reading one line has found so far. */
export interface Reader {
  place: Place;
  commands: Command[];
  /** The files of redirects and inline code. */
  files: LineFileUse[];
  /** What the line wrote to each file, for when it goes on to run that file. */
  contents: Map<string, Word>;
  /** Traps, which run last and so see variables that are set after them. */
  deferred: (() => void)[];
  /** Scripts that a limit cut short, with where reading stopped. */
  unread: { text: string; context: Context }[];
  calledFunctions: Set<FunctionNode>;
  isPartial: boolean;
  /** The line can fail where no command did: by a test, a negation or `exit`. */
  hasOwnExit: boolean;
  /** The line can succeed before its end, by `exit 0`. */
  mayPassEarly: boolean;
  steps: number;
  expandedChars: number;
  /** Reads a node and gives what it prints. Handed round, because words and commands hold each other. */
  walk(node: SyntaxNode, context: Context): Word;
  /** Parses shell code that the line holds as text, reads it, and gives what it prints. */
  walkText(script: Word, context: Context): Word;
}

export function isSpent({ reader }: Context): boolean {
  const isPastLimit = reader.steps > SHELL_LIMITS.steps;
  reader.isPartial ||= isPastLimit;
  return isPastLimit;
}

export function mayUnroll(reader: Reader): boolean {
  return reader.steps < SHELL_LIMITS.unrolledSteps;
}

/** Counts text that the line makes by expansion. False once there is too much, as when a value keeps doubling. */
export function mayExpand(reader: Reader, chars: number): boolean {
  reader.expandedChars += chars;
  const isWithinLimit = reader.expandedChars <= SHELL_LIMITS.expansion;
  reader.isPartial ||= !isWithinLimit;
  return isWithinLimit;
}
