import { extname } from "node:path";
import type { Place } from "@/core/paths";
import { type Command, findScriptFile, isKnown, resolveWord, type Word } from "@/core/shell";
import { statOf } from "../machine/files";

/** After one of these, a script may be optional, just made, or in another package, container or machine. */
const UNSETTLES_SCRIPTS =
  /^(?:\[\[?|test|which|chmod|cp|curl|wget|make|tsc|cargo|go|npm|pnpm|yarn|ssh|docker.*|podman.*|kubectl|vagrant|wsl)$/;

export interface Script {
  path: string;
  /** The interpreter that is given it. Without one, the file itself is run. */
  runner?: string;
}

/** The commands of a line whose programs and scripts have to be there before it starts. */
export function listNeeded(line: string, commands: readonly Command[]): readonly Command[] {
  const expectsAbsence = /\|\||\[ +!? *-[efrsx] |command -v/.test(line);
  if (expectsAbsence) return [];
  const last = commands.findIndex(({ program }) => UNSETTLES_SCRIPTS.test(program));
  return last < 0 ? commands : commands.slice(0, last + 1);
}

export function listScripts(command: Command, place: Place): Script[] {
  const { name, program, cwd, parent } = command;
  const [operand] = findScriptFile(command);
  const toScript = (word: Word | undefined, runner?: string) => {
    const path = word && isKnown(word) && !word.isGlob && resolveWord(word, cwd, place);
    return path ? [{ path, runner }] : [];
  };
  return [
    // `uv run` gives a Python file to an interpreter, and so do its like.
    ...(name?.text.includes("/")
      ? toScript(
          name,
          name.text.endsWith(".py") && /^(?:uv|pdm|pipx)$/.test(parent?.program ?? "")
            ? parent?.program
            : undefined,
        )
      : []),
    // A bare word is a subcommand, as in `bun run`, and a dotted one after `-m` a module.
    ...(/\/|\.(?:[cm]?[jt]s|py|(?:ba|z)?sh|rb|pl|php)$/.test(operand?.text ?? "")
      ? toScript(operand, program)
      : []),
  ];
}

export function statScript({ path, runner }: Script) {
  return statOf(path) ?? (runner && !extname(path) ? statOf(`${path}.js`) : undefined);
}

export function isUnrunnable({ path, runner }: Script): boolean {
  return !runner && process.platform !== "win32" && ((statOf(path)?.mode ?? 0) & 0o111) === 0;
}
