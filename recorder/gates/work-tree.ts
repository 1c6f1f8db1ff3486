import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { lstatSync, readFileSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { attempt } from "../errors";
import { statOf } from "../machine/files";

/** Past these, a file is known by its size and time instead of its content. */
const MAX_HASHED = { files: 2000, bytes: 4 * 1024 * 1024 } as const;

/** The NUL-separated fields that git prints. Undefined where it fails, and then anything may have changed. */
export function askGit(root: string, ...args: string[]): string[] | undefined {
  const { status, stdout } = spawnSync("git", ["--no-optional-locks", ...args], {
    cwd: root,
    encoding: "utf8",
    maxBuffer: 256 * 1024 * 1024,
    timeout: 5000,
    windowsHide: true,
  });
  return status === 0 ? stdout.split("\0").filter((field) => field !== "") : undefined;
}

const listUntracked = (root: string) => askGit(root, "ls-files", "-z", "--others", "--exclude-standard");

/** The paths that differ from a commit, new files included. */
export function listChangedFrom(root: string, commit = "HEAD"): string[] | undefined {
  const diff = (...more: string[]) =>
    askGit(root, "diff", "-z", "--name-only", "--no-renames", ...more, commit, "--");
  const lists = [diff(), diff("--cached"), listUntracked(root)];
  return lists.every((list) => list !== undefined) ? lists.flat() : undefined;
}

/** The paths in commits that no remote is known to have. */
export function listUnpushed(root: string): string[] | undefined {
  return askGit(
    root,
    "log",
    "-z",
    "--format=",
    "--name-only",
    "--no-renames",
    "-m",
    "HEAD",
    "--not",
    "--remotes",
  );
}

/** The uncommitted files that were written since an instant. */
export function listWrittenSince(root: string, at: number): string[] {
  const paths = listChangedFrom(root) ?? listUntracked(root) ?? [];
  return paths.filter((path) => (statOf(join(root, path))?.ctimeMs ?? 0) >= at);
}

/** What each file that git does not ignore holds, whoever changed it. A commit alone changes nothing here. */
interface Snapshot {
  tracked: Map<string, string>;
  untracked: Map<string, string>;
}

export function takeSnapshot(root: string): Snapshot | undefined {
  const staged = askGit(root, "ls-files", "-z", "--stage");
  const modified = askGit(root, "ls-files", "-z", "--modified");
  const others = listUntracked(root);
  if (!staged || !modified || !others) return undefined;
  const describe = (path: string, among: string[]) =>
    attempt(() => describeFile(join(root, path), among.length > MAX_HASHED.files)) ?? "";

  const tracked = new Map<string, string>();
  for (const row of staged) {
    const path = row.slice(row.indexOf("\t") + 1);
    const isSubmodule = row.startsWith("160000");
    tracked.set(path, isSubmodule ? describe(path, []) : row.slice(0, row.indexOf(" ", 7)));
  }
  for (const path of modified) tracked.set(path, describe(path, modified));
  return { tracked, untracked: new Map(others.map((path) => [path, describe(path, others)])) };
}

/** As git's index would have it: the mode and the blob's name. */
function describeFile(path: string, isOneOfMany: boolean): string {
  const stats = lstatSync(path);
  if (stats.isDirectory()) return (statOf(join(path, ".git")) && fingerprintOf(takeSnapshot(path))) ?? "";
  if (stats.isSymbolicLink()) return readlinkSync(path);
  if (isOneOfMany || !stats.isFile() || stats.size > MAX_HASHED.bytes)
    return `${stats.size} ${stats.mtimeMs}`;
  const blob = createHash("sha1").update(`blob ${stats.size}\0`).update(readFileSync(path)).digest("hex");
  return `${stats.mode & 0o100 ? 100755 : 100644} ${blob}`;
}

export function fingerprintOf(
  snapshot: Snapshot | undefined,
  isInScope = (_path: string) => true,
): string | undefined {
  if (!snapshot) return undefined;
  const rows = [...snapshot.tracked, ...snapshot.untracked]
    .filter(([path, content]) => content !== "" && isInScope(path))
    .map((row) => row.join("\0"));
  return createHash("sha256").update(rows.sort().join("\0")).digest("hex");
}
