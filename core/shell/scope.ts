import type { Function as FunctionNode, SyntaxNode } from "unbash";
import type { Place } from "../paths";
import type { Bearing, Command, FileUse } from "./command";
import type { Word } from "./word";

export const SHELL_LIMITS = {
  /** Characters in a command line. */
  line: 1_000_000,
  /** Characters times the brackets around each: the parser scans text once for each level that holds it. */
  nestedChars: 16_000_000,
  /** Simple commands, counting each turn of a loop. */
  commands: 10_000,
  /** Units of work: a piece of syntax, ten arguments, or a hundred characters or variables. */
  steps: 60_000,
  /** Past this much work, a loop or function is read once instead of once for each value. */
  unrolledSteps: 15_000,
  /** Values of one loop that are followed singly. */
  loopValues: 64,
  /** Wrappers, scripts and functions inside one another. */
  depth: 24,
  /** Characters made by expanding variables and substitutions. */
  expansion: 4_000_000,
  /** Arguments of one command. */
  args: 10_000,
} as const;

/** The state of one shell. A subshell works on a copy. */
export interface Scope {
  cwd: string;
  /** For `cd -` and `popd`. */
  earlierCwds: readonly string[];
  /** A plain variable is a list of one. The positional parameters are under `@`. */
  variables: Map<string, readonly Word[]>;
  exported: ReadonlySet<string>;
  functions: ReadonlyMap<string, { node: FunctionNode; visibleChars: number }>;
  exitsOnError: boolean;
  hasPipefail: boolean;
}

export function copyScope(scope: Scope): Scope {
  return { ...scope, variables: new Map(scope.variables) };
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
