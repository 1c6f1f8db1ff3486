import { appendFileSync, mkdirSync, truncateSync } from "node:fs";
import { attempt } from "../errors";
import { inPrivateFolder, statOf } from "../machine/files";
import { privatePath } from "../machine/private-folder";

/** Each way in which something can go unrecorded. */
export const LOSSES = {
  unreadable: "hook inputs that could not be read",
  failed: "hook inputs that the recorder failed on",
  dropped: "events dropped because the spool was full or could not be written",
  torn: "spool lines that were only half written",
  rejected: "events that the server rejected, kept in rejected.jsonl",
} as const;

export type Loss = keyof typeof LOSSES;

/** A count is its file's length, so that processes can add to it at once with no lock. */
export function countLoss(loss: Loss, amount = 1): void {
  const path = privatePath("counts", loss);
  if (amount === 0) return;
  const count = (statOf(path)?.size ?? 0) + amount;
  try {
    inPrivateFolder(path, () => appendFileSync(path, ".".repeat(amount)));
  } catch {
    // A full disk has no room for more bytes, but a file can still be given a length.
    attempt(() => truncateSync(path, count));
  }
}

/** On most file systems a folder takes room, so this one has to be there before the disk is full. */
export function prepareCounts(): void {
  mkdirSync(privatePath("counts"), { recursive: true, mode: 0o700 });
}

export function readLosses(): { loss: string; description: string; count: number }[] {
  return Object.entries(LOSSES).map(([loss, description]) => ({
    loss,
    description,
    count: statOf(privatePath("counts", loss))?.size ?? 0,
  }));
}
