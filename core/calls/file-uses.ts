import type { Place } from "../paths";
import {
  asksForHelp,
  defineTable,
  isAmong,
  isFedBy,
  joinWords,
  readFind,
  readOptions,
  sliceWord,
  toolOf,
  type Command,
  type FileUse,
  type Word,
} from "../shell";
import { findCopyProgram, listDestinations } from "./copy-programs";
import { onOperands, uses, type FileProgram } from "./file-program";
import { readGit, type GitCommand } from "./git";
import { findTextProgram } from "./text-programs";
import { findWindowsProgram } from "./windows-programs";

function isFinder({ program }: Command): boolean {
  return isAmong(toolOf(program), "find fd");
}

function isRunByFinder({ parent }: Command): boolean {
  return parent !== undefined && (isFinder(parent) || isRunByFinder(parent));
}

/** Under `find`, a plain `rm` empties a whole tree just as `rm -r` does. */
function remove(command: Command): FileUse[] {
  const options = readOptions(command.args);
  const isRecursive = options.has("-r -R --recursive") || isRunByFinder(command);
  return options.operands.map((word) => ({
    effect: isRecursive || isFedBy(word, isFinder) ? "remove-tree" : "remove",
    word,
  }));
}

/** The first operand is a mode or an owner. `chmod -x file` gives its mode as an option. */
function changeAttributes({ args }: Command): FileUse[] {
  const { operands } = readOptions(args);
  const hasModeOption = args.some(({ text }) => /^-[rwxia]+$|^--reference/.test(text));
  return uses("attributes", operands.slice(hasModeOption ? 0 : 1));
}

/** With one of these, git lists names or counts and prints no file's content. */
const GIT_SUMMARIES =
  "--stat --numstat --shortstat --name-only --name-status --quiet --summary -s --no-patch --check";

function listGitUses({ verb, options }: GitCommand, command: Command, place: Place): FileUse[] {
  const { operands, dashesAt } = options;
  const afterDashes = dashesAt === undefined ? [] : operands.slice(dashesAt);
  if (isAmong(verb, "rm mv") && options.has("--cached -n --dry-run")) return [];
  if (verb === "rm") return uses("remove", operands);
  if (verb === "mv") {
    const [sources, target] = [operands.slice(0, -1), operands.at(-1)];
    return target
      ? [...uses("remove", sources), ...uses("write", listDestinations(sources, target, command, place))]
      : [];
  }
  if (verb === "grep")
    return uses("read", dashesAt === undefined ? operands.slice(options.has("-e -f") ? 0 : 1) : afterDashes);
  const prints =
    isAmong(verb, "show diff blame cat-file") || (verb === "log" && options.has("-p -u --patch"));
  if (!prints || options.has(GIT_SUMMARIES)) return [];
  // Before `--`, only what cannot be a revision is a path: `HEAD:.env`, `.env`, `src/a.ts`.
  const named = operands.slice(0, dashesAt).flatMap((word): Word[] => {
    if (word.text.includes(":"))
      return /^:[!^(]/.test(word.text) ? [] : [sliceWord(word, word.text.lastIndexOf(":") + 1)];
    return /^[.~]\w|^~\/|[^.]\.[a-z]+$/i.test(word.text) ? [word] : [];
  });
  return uses("read", [...named, ...afterDashes.filter(({ text }) => !text.startsWith(":"))]);
}

function git(command: Command, place: Place): FileUse[] {
  const parsed = readGit(command);
  if (!parsed) return [];
  const { folder } = parsed;
  return listGitUses(parsed, command, place).map(({ effect, word }) => ({
    effect,
    word: folder && !/^[/~]/.test(word.text) ? joinWords([folder, word], "/") : word,
  }));
}

const findFileProgram = defineTable<FileProgram>({
  "rm, unlink": remove,
  "rimraf, del-cli, del, premove": ({ args }) => {
    const options = readOptions(args);
    const globs = options.operands.filter(({ text }) => !text.startsWith("!"));
    return options.has("-d --dry-run")
      ? []
      : uses(
          "remove-tree",
          globs.map((word) => ({ ...word, isGlob: word.text.includes("*") })),
        );
  },
  shx: (command, place) =>
    listFileUses({ ...command, program: command.args[0]?.text ?? "", args: command.args.slice(1) }, place),
  find: ({ args }) => uses("remove-tree", readFind(args).deleted),
  "rmdir, trash, trash-put": onOperands("remove"),
  shred: onOperands("write", "-n --iterations -s --size"),
  touch: onOperands("create", "-d --date -r --reference -t"),
  mkdir: onOperands("create", "-m --mode"),
  "chmod, chown, chgrp, chattr, chflags": changeAttributes,
  setfacl: onOperands("attributes", "-m -x -M -X"),
  git,
});

/** The files that a command names in its arguments, with what it does to each. */
export function listFileUses(command: Command, place: Place): FileUse[] {
  const tool = toolOf(command.program);
  const program =
    findWindowsProgram(command) ?? findFileProgram(tool) ?? findTextProgram(tool) ?? findCopyProgram(tool);
  return program && !asksForHelp(command) ? program(command, place) : [];
}
