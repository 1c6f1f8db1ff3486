import { parseArgs, type ParseArgsConfig } from "node:util";
import { messageOf } from "../errors";
import { realPath } from "../machine/files";
import { ownCommand } from "../machine/own-command";
import { HOME } from "../machine/private-folder";
import { findCheckout } from "../project/checkout";
import { findProject, type Project } from "../project/project";

export interface Command {
  /** Its arguments and options, as help shows them. */
  usage: string;
  summary: string;
  /** Gives the exit code, or nothing for 0. An error's message is shown to the person. */
  run(args: string[]): Promise<number | void> | number | void;
}

const NO_REPOSITORY = "This folder is not in a project's git repository. Run this inside one.";

export class UsageError extends Error {}

export function readArgs<const Options extends ParseArgsConfig["options"]>(
  args: string[],
  options: Options,
  maxPositionals = 0,
) {
  try {
    const parsed = parseArgs({ args, options, allowPositionals: true });
    const extra = parsed.positionals[maxPositionals];
    if (extra !== undefined) throw new Error(`Unexpected argument '${extra}'`);
    return parsed;
  } catch (error) {
    throw new UsageError(`${messageOf(error).split(/\.(?:\s|$)/)[0]}.`);
  }
}

export function readChoice<Choice extends string>(
  name: string,
  value: string,
  choices: readonly Choice[],
): Choice {
  const choice = choices.find((candidate) => candidate === value);
  if (!choice) throw new UsageError(`${name} must be one of ${choices.join(", ")}, not "${value}".`);
  return choice;
}

/** In the home folder, a repository of dotfiles or not, `.claude/settings.json` is the person's own. */
export function requireRoot(root: string | undefined): string {
  if (!root || realPath(root) === realPath(HOME)) throw new Error(NO_REPOSITORY);
  return realPath(root);
}

export function requireProject(): Project {
  const project = findProject(process.cwd());
  if (!project) throw new Error(explainMissingInstall());
  return project;
}

export function explainMissingInstall(): string {
  return findCheckout(process.cwd())
    ? `Hookline is not installed here. Run: ${ownCommand()} init`
    : NO_REPOSITORY;
}
