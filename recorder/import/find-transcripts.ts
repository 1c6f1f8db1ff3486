import { basename, isAbsolute, join, resolve } from "node:path";
import { pathBelow, resolvePath } from "@/core/paths";
import { isCopiedPrompt, readRow } from "@/core/transcripts";
import { messageOf } from "../errors";
import { realPath, statOf } from "../machine/files";
import { HOME } from "../machine/private-folder";
import { findCheckout } from "../project/checkout";
import { identifyRepo } from "../project/identity";
import type { Project } from "../project/project";
import { streamLines } from "../transcripts/stream-lines";
import { listTranscripts, parentOf, withSubagents } from "../transcripts/transcript-files";
import { decodeShortened } from "./decode-shortened";

export const MAX_LINE_BYTES = 32 * 1024 * 1024;

export interface Transcript {
  path: string;
  bytes: number;
  /** The folder that its session was launched in. */
  launchFolder: string;
  /** Where the repository was at the time, if that folder is gone. */
  formerRoot?: string;
  isFork: boolean;
  createdAt: number;
}

export interface Findings {
  folder: string;
  /** This repository's, with each fork after the session that it copies. */
  transcripts: Transcript[];
  /** How many were launched anywhere else. */
  others: number;
  /** Of those, the launch folders that are gone and could not be told from another repository's. */
  unclaimedFolders: string[];
  problems: string[];
}

/** Goes by the `cwd` in each file. The folders' names cannot tell `shop/api` from `shop-api`. */
export async function findTranscripts(project: Project, given: string | undefined): Promise<Findings> {
  const folder = resolve(given ?? join(process.env.CLAUDE_CONFIG_DIR || join(HOME, ".claude"), "projects"));
  if (given !== undefined && !statOf(folder)) throw new Error(`There is no such file or folder: ${folder}`);
  const problems: string[] = [];
  const all = new Map<string, Transcript>();
  const paths = statOf(folder)?.isFile() ? withSubagents(folder) : listTranscripts(folder);
  for (const path of paths) {
    const transcript = await readHead(path).catch((error: unknown) => void problems.push(messageOf(error)));
    if (typeof transcript === "object") all.set(path, transcript);
    // In Claude Code's own folder, such a file may be any repository's.
    else if (transcript === "damaged" && given !== undefined)
      problems.push(`${path} was left out: a transcript has one JSON object on each line.`);
  }
  // A subagent starts wherever its parent has gone by then.
  for (const transcript of all.values())
    transcript.launchFolder = (all.get(parentOf(transcript.path) ?? "") ?? transcript).launchFolder;

  const launchFolders = [...new Set([...all.values()].map(({ launchFolder }) => launchFolder))];
  const own = new Set(launchFolders.filter((launch) => isInRepository(launch, project)));
  const gone =
    given === undefined ? [] : launchFolders.filter((launch) => !own.has(launch) && !statOf(launch));
  const formerRoots = chooseFormerRoots(gone, project, own.size > 0);
  const formerRootOf = (launch: string) =>
    gone.includes(launch) ? formerRoots.find((root) => isAtOrBelow(launch, root)) : undefined;

  const transcripts = [...all.values()]
    .map((transcript) => ({ ...transcript, formerRoot: formerRootOf(transcript.launchFolder) }))
    .filter(({ launchFolder, formerRoot }) => own.has(launchFolder) || formerRoot)
    .sort((a, b) => Number(a.isFork) - Number(b.isFork) || a.createdAt - b.createdAt);
  const unclaimedFolders = gone.filter((launch) => !formerRootOf(launch));
  return { folder, transcripts, others: all.size - transcripts.length, unclaimedFolders, problems };
}

/** A file with no message in it is `damaged` if it seems to hold rows that cannot be read. */
async function readHead(path: string): Promise<Transcript | "empty" | "damaged"> {
  let isDamaged = false;
  for await (const { bytes } of streamLines(path, MAX_LINE_BYTES)) {
    if (!bytes?.includes('"cwd"')) continue;
    const line = decodeShortened(bytes);
    const row = readRow(line);
    isDamaged ||= row === "damaged" || !line.trimStart().startsWith("{");
    if (typeof row === "string") continue;
    const { size = 0, birthtimeMs = 0 } = statOf(path) ?? {};
    return { path, bytes: size, launchFolder: row.cwd, isFork: isCopiedPrompt(row), createdAt: birthtimeMs };
  }
  return isDamaged ? "damaged" : "empty";
}

function isInRepository(folder: string, { root, checkout }: Project): boolean {
  // A path from another kind of system would be read as one below the working folder.
  if (!isAbsolute(folder)) return false;
  const found = findCheckout(realPath(folder));
  return checkout
    ? found?.commonFolder === checkout.commonFolder
    : !found && isAtOrBelow(realPath(folder), root);
}

/**
 * The folders that this repository has moved from: those with its name, or else the only one that there is.
 * Any other may be a deleted repository, whose history must not go to this one's server.
 */
function chooseFormerRoots(gone: string[], { root, checkout }: Project, hasOwn: boolean): string[] {
  const names = new Set([basename(root), identifyRepo(root, checkout).name]);
  const roots = [...new Set(gone.map((folder) => folder.replace(/[\\/]\.claude[\\/]worktrees[\\/].*/, "")))];
  const named = roots.filter((folder) => names.has(folder.split(/[\\/]/).at(-1) ?? ""));
  if (named.length > 0) return outermostOf(named);
  const outermost = outermostOf(roots);
  return outermost.length === 1 && !hasOwn ? outermost : [];
}

function outermostOf(folders: string[]): string[] {
  return folders.filter((folder) => !folders.some((other) => other !== folder && isAtOrBelow(folder, other)));
}

function isAtOrBelow(folder: string, root: string): boolean {
  const place = { root, cwd: root, home: root };
  return pathBelow(root, resolvePath(folder, place, "/"), place) !== undefined;
}
