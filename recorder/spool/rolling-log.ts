import { appendFileSync, readFileSync, renameSync } from "node:fs";
import { attempt } from "../errors";
import { inPrivateFolder, statOf } from "../machine/files";
import { privatePath } from "../machine/private-folder";

const MAX_BYTES = 1024 * 1024;

/** The latest events, for `hookline tail`: the spool empties too quickly to be followed. */
export const RECENT_LOG = privatePath("recent.jsonl");
export const REJECTED_LOG = privatePath("rejected.jsonl");

/** Appends to a log that keeps only its latest lines, by default a megabyte or two: a full one becomes `<path>.old`. */
export function appendToLog(path: string, text: string, maxBytes = MAX_BYTES): void {
  if ((statOf(path)?.size ?? 0) > maxBytes) attempt(() => renameSync(path, `${path}.old`));
  inPrivateFolder(path, () => appendFileSync(path, text, { mode: 0o600 }));
}

/** Gives a function that returns the whole lines added to a log since it was last called. */
export function followLog(path: string): () => string[] {
  let inode: number | undefined;
  let offset = 0;
  const readRest = (file: string) => {
    const rest = attempt(() => readFileSync(file).subarray(offset)) ?? Buffer.alloc(0);
    const length = rest.lastIndexOf("\n") + 1;
    offset += length;
    return rest.toString("utf8", 0, length).split("\n").slice(0, -1);
  };
  return () => {
    const stats = statOf(path);
    if (!stats) return [];
    if (stats.ino === inode) return stats.size > offset ? readRest(path) : [];
    const missed = readRest(`${path}.old`);
    [inode, offset] = [stats.ino, 0];
    return [...missed, ...readRest(path)];
  };
}
