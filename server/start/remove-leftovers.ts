import { existsSync } from "node:fs";
import { lstat, readdir, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { snapshotIn } from "../backup/embedded-snapshot";
import { lockFolder, socketIn } from "../database/lock-folder";
import { log } from "../observability/log";

/** Says so in its name, since a folder that a person chose with `--data` must never be taken for one. */
export const DEMO_PREFIX = "hookline-demo-deleted-on-exit-";

/** Deletes the temporary databases that a killed demo or backup left behind. */
export async function removeLeftovers(dataFolder: string): Promise<void> {
  const names = await readdir(tmpdir()).catch(() => []);
  const demos = names.filter((name) => name.startsWith(DEMO_PREFIX)).map((name) => join(tmpdir(), name));
  for (const folder of [snapshotIn(dataFolder), ...demos])
    await removeIfAbandoned(folder).catch((err: unknown) =>
      log().warn({ err }, "Cannot delete a leftover folder"),
    );
}

async function removeIfAbandoned(folder: string): Promise<void> {
  // Without a socket, its process may be just starting.
  if (!existsSync(socketIn(folder, "lock")) || (await lstat(folder)).uid !== process.getuid?.()) return;
  const lock = await lockFolder(folder);
  if (lock) await rm(folder, { recursive: true }).finally(() => lock.release());
}
