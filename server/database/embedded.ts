import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { join } from "node:path";
import { Worker } from "node:worker_threads";
import type { PoolConfig } from "pg";
import { StartError } from "../errors";
import { lockFolder } from "./lock-folder";

export interface EmbeddedPaths {
  folder: string;
  socketPath: string;
}

export async function startEmbedded(
  dataFolder: string,
): Promise<{ pool: PoolConfig; stop(): Promise<void> }> {
  const unlock = await lockFolder(dataFolder);
  // PGlite checks no password. mkdtemp's mode, 0700, is what keeps other users out.
  const socketFolder = await mkdtemp("/tmp/hookline-");
  const paths: EmbeddedPaths = {
    folder: join(dataFolder, "postgres"),
    socketPath: join(socketFolder, ".s.PGSQL.5432"),
  };
  const worker = new Worker(new URL("./embedded-worker.mjs", import.meta.url), { workerData: paths });
  const release = async () => {
    await worker.terminate();
    await rm(socketFolder, { recursive: true, force: true });
    await unlock();
  };
  await once(worker, "message").catch(async (error: unknown) => {
    await release();
    const cause = error instanceof Error ? error.message.split("\n")[0] : "unknown cause";
    throw new StartError(
      `Cannot open the database in ${paths.folder} (${cause}): check the disk's free space, or restore the folder from a copy.`,
    );
  });
  return {
    // Several connections would have their queries interleaved in PGlite's one session.
    pool: {
      host: socketFolder,
      port: 5432,
      user: "postgres",
      database: "postgres",
      ssl: false,
      max: 1,
      idleTimeoutMillis: 0,
    },
    async stop() {
      worker.postMessage("stop");
      await once(worker, "message");
      await release();
    },
  };
}
