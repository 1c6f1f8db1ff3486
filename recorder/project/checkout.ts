import { basename, dirname, join, resolve } from "node:path";
import { attempt } from "../errors";
import { readText, realPath, statOf } from "../machine/files";

/** A git work tree, read from its files: starting git would cost more than the rest of the hook. */
export interface Checkout {
  root: string;
  gitFolder: string;
  /** The git folder that all worktrees of the repository share. */
  commonFolder: string;
}

export function findUpwards(start: string, isWanted: (folder: string) => boolean): string | undefined {
  for (let folder = resolve(start); ; folder = dirname(folder)) {
    if (isWanted(folder)) return folder;
    if (folder === dirname(folder)) return undefined;
  }
}

export function findCheckout(start: string): Checkout | undefined {
  const root = findUpwards(start, (folder) => statOf(join(folder, ".git")) !== undefined);
  if (!root) return undefined;
  const dotGit = join(root, ".git");
  if (statOf(dotGit)?.isDirectory()) return { root, gitFolder: dotGit, commonFolder: realPath(dotGit) };
  const gitFolder = resolve(root, readLine(dotGit).replace(/^gitdir: */, ""));
  return {
    root,
    gitFolder,
    commonFolder: realPath(resolve(gitFolder, readLine(join(gitFolder, "commondir")))),
  };
}

/** The root of the checkout that a worktree was made from. */
export function mainRootOf({ root, commonFolder }: Checkout): string {
  return basename(commonFolder) === ".git" ? dirname(commonFolder) : root;
}

/** Undefined on a detached HEAD, and with the reftable format, whose HEAD file names no real branch. */
export function readBranch({ gitFolder }: Checkout): string | undefined {
  return /^ref: refs\/heads\/(?!\.invalid$)(.+)/.exec(readLine(join(gitFolder, "HEAD")))?.[1];
}

function readLine(path: string): string {
  return attempt(() => readText(path)?.trim()) ?? "";
}
