import type { Script } from "node:vm";
import { attempt } from "../errors";
import { writePrivate } from "../machine/files";

/** `launcher.sh` leaves this when it had to compile the bundle, because there was no usable cache. */
declare const hooklineUncached: { script: Script; source: string; path: string } | undefined;

/** Keeps V8's compiled code for the next one-shot hook. It holds only functions that have run. */
export function saveCodeCache(): void {
  if (typeof hooklineUncached === "undefined") return;
  const { script, source, path } = hooklineUncached;
  attempt(() => {
    writePrivate(`${path}.js`, source);
    writePrivate(`${path}.bin`, script.createCachedData());
  });
}
