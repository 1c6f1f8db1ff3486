import { utimesSync } from "node:fs";
import { attempt } from "../errors";
import { remove, statOf, writePrivate } from "../machine/files";
import { privatePath } from "../machine/private-folder";

export const CAPTURE_FOLDER = privatePath("capture");
export const CAPTURE_LOG = privatePath("capture", "inputs.jsonl");

/** Its modification time is when capturing ends, so that one `stat` tells a hook all that it needs. */
const END_FILE = privatePath("capture", "until");
const KEPT_FOR_MS = 24 * 3_600_000;

/** When capturing ends, if it is on. This also deletes what has been kept long enough. */
export function readCaptureEnd(): Date | undefined {
  const end = statOf(END_FILE)?.mtime;
  if (end && Date.now() - end.getTime() > KEPT_FOR_MS) attempt(() => remove(CAPTURE_FOLDER));
  return end && end.getTime() > Date.now() ? end : undefined;
}

export function setCaptureEnd(end: Date): void {
  writePrivate(END_FILE, "");
  utimesSync(END_FILE, end, end);
}
