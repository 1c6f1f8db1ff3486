import { once } from "node:events";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { Worker } from "node:worker_threads";
import type pg from "pg";
import { StartError } from "../errors";
import { log } from "../observability/log";
import { FolderSocket } from "./folder-socket";
import { lendConnection } from "./lend-connection";
import { type FolderLock, socketIn } from "./lock-folder";
import { createPool } from "./pool";

export interface EmbeddedPaths {
  folder: string;
  socketPath: string;
}

export interface Connections {
  pool: pg.Pool;
  close(this: void): Promise<void>;
}

export const postgresFolderIn = (dataFolder: string) => join(dataFolder, "postgres");

export const hasEmbedded = (dataFolder: string) => existsSync(postgresFolderIn(dataFolder));

/** Runs the database in `dataFolder` in this process, which takes over `lock`. */
export async function startEmbedded(
  dataFolder: string,
  lock: FolderLock,
  isPipelined = false,
): Promise<Connections> {
  const paths: EmbeddedPaths = {
    folder: postgresFolderIn(dataFolder),
    socketPath: socketIn(dataFolder, "database"),
  };
  const worker = new Worker(new URL("./embedded-worker.mjs", import.meta.url), { workerData: paths });
  const started = once(worker, "message");
  // The session outlives a connection, and a new one prepares its statements again.
  const pool = poolAt(paths.socketPath, "DEALLOCATE ALL", isPipelined);
  lock.server.on("connection", (guest) => {
    started
      .then(() => lendConnection(guest, pool, paths.socketPath))
      .catch((err: unknown) => log().debug({ err }, "A console command lost the database"))
      .finally(() => guest.destroy());
  });
  const release = async () => {
    await worker.terminate();
    lock.release();
  };
  await started.catch(async (error: unknown) => {
    await release();
    const cause = error instanceof Error ? error.message.split("\n")[0] : "unknown cause";
    throw new StartError(
      `Cannot open the database in ${paths.folder} (${cause}): check the disk's free space, or restore a backup into a new folder.`,
    );
  });
  // The next start recovers the database, and nothing in this process can.
  worker.on("error", (err) => {
    log().error({ err }, "The embedded database has stopped");
    process.exit(1);
  });
  return {
    pool,
    async close() {
      await pool.end();
      worker.postMessage("stop");
      await once(worker, "message");
      await release();
    },
  };
}

/** Reaches the database through the process that holds `dataFolder`, which waits until this is closed. */
export function borrowEmbedded(dataFolder: string): Connections {
  const pool = poolAt(socketIn(dataFolder, "lock"));
  return { pool, close: async () => (pool.ending ? undefined : pool.end()) };
}

function poolAt(socketPath: string, setUp?: string, isPipelined = false): pg.Pool {
  const config = {
    stream: () => new FolderSocket(socketPath),
    user: "postgres",
    database: "postgres",
    ssl: false,
    // Several connections would have their queries interleaved in PGlite's one session.
    max: 1,
    idleTimeoutMillis: 0,
    pipeline: isPipelined,
  };
  const pool = createPool(config, setUp);
  /** Hands the connection on once the statement is sent, so that the database always has its next one. */
  async function query(statement: pg.QueryConfig | string, values?: unknown[]) {
    const connection = await pool.connect();
    try {
      return connection.query(statement, values);
    } finally {
      connection.release();
    }
  }
  return isPipelined ? Object.assign(pool, { query }) : pool;
}
