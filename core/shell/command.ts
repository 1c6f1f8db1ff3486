import type { Command as CommandNode } from "unbash";
import type { CodeCall } from "./code/evaluate";
import { UNKNOWN } from "./cut-text";
import { literal, type Word } from "./word";

export type FileEffect =
  | "read"
  | "write"
  /** Makes an empty file or folder, or sets its time. */
  | "create"
  /** Changes its mode, owner or flags. */
  | "attributes"
  /** Removes one file, or moves a path away. */
  | "remove"
  | "remove-tree";

export interface FileUse {
  effect: FileEffect;
  word: Word;
}

/** What the exit status of the whole line says about one command in it. */
export interface Bearing {
  /** If the line succeeded, so did this command. */
  passesWithLine: boolean;
  /** If the line failed, this command may be why. */
  mayFailLine: boolean;
}

/** One program that a line runs. */
export interface Command extends Bearing {
  /** Without its folder, or a Windows suffix such as `.exe`. */
  program: string;
  /** The word that names it, with any folder. */
  name?: Word;
  args: readonly Word[];
  /** The program and its arguments. One that could not be worked out is as typed: `$TARGET`. */
  argv: string[];
  /** The variables that the line exports to it. */
  env: ReadonlyMap<string, Word>;
  /** Absolute. */
  cwd: string;
  stdin?: Word;
  /** The text of the files among its arguments that the line itself wrote. */
  fileInputs?: readonly Word[];
  /** The command that runs this one: `sudo`, `bash -c`, `find -exec`. */
  parent?: Command;
  /** Where it was typed. Absent for one that a wrapper takes from its own arguments. */
  node?: CommandNode;
  /** It does nothing but run the commands whose `parent` it is. */
  isWrapper: boolean;
  /** It follows a pipe. */
  isPiped: boolean;
  /** It only supplies text to another command, or runs on that command's behalf. */
  isAside: boolean;
  /** It comes from text that is not kept, such as a heredoc body. */
  isPrivate: boolean;
  /** The code that it runs, if it is a shell or an interpreter and the line holds that code. */
  script?: Word;
  /** The function calls in that code, for Python, JavaScript, Ruby, Perl and PHP. */
  codeCalls?: readonly CodeCall[];
}

export function programName(path: string): string {
  const name = path.slice(Math.max(path.lastIndexOf("/"), path.lastIndexOf("\\")) + 1) || path;
  return /\.(?:exe|cmd|bat)$/i.test(name) ? name.slice(0, -4).toLowerCase() : name;
}

export function spellWord({ text, written }: Word): string {
  return text.includes(UNKNOWN) ? written : text;
}

/** A command known only by its stored program and arguments. */
export function commandFromArgv([program = "", ...args]: readonly string[], parent?: Command): Command {
  return {
    program,
    args: args.map(literal),
    argv: [program, ...args],
    env: new Map(),
    cwd: "/",
    parent,
    isWrapper: false,
    isPiped: false,
    isAside: false,
    isPrivate: false,
    passesWithLine: false,
    mayFailLine: false,
  };
}
