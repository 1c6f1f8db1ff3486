import { constants, rmSync } from "node:fs";
import { cp, mkdir, rm } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import type pg from "pg";
import { type Connections, postgresFolderIn, startEmbedded } from "../database/embedded";
import { lockFolder } from "../database/lock-folder";
import { withConnection } from "../database/connect";
import { errorCode, StartError } from "../errors";

export const snapshotIn = (dataFolder: string) => join(dataFolder, "snapshot");

/**
 * Reading every row through a running server's one connection would stop the server for the whole backup.
 * So it waits only while its files are copied, and the rows come from the copy. This gives `borrowed` back.
 */
export async function openSnapshot(borrowed: Connections, dataFolder: string): Promise<Connections> {
  const folder = snapshotIn(dataFolder);
  await mkdir(folder, { recursive: true, mode: 0o700 });
  const lock = await lockFolder(folder);
  if (!lock) throw new StartError(`Another backup of ${dataFolder} is running: wait for it to end.`);
  process.once("exit", () => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
  await rm(postgresFolderIn(folder), { recursive: true, force: true });
  await withConnection(borrowed, (connection) => copyFiles(connection, dataFolder, folder)).catch(
    (error: unknown) => {
      if (errorCode(error) !== "ENOSPC") throw error;
      throw new StartError(
        `A running server's database is copied within ${dataFolder} first, and that disk is full: free some space, or stop the server and try again.`,
      );
    },
  );
  await borrowed.close();
  return startEmbedded(folder, lock);
}

/** PGlite writes nothing while its connection is idle, so the copy is what a crash at this moment would leave. */
async function copyFiles(connection: pg.ClientBase, from: string, to: string): Promise<void> {
  await connection.query("CHECKPOINT");
  const { rows } = await connection.query<{ first: string; last: string }>(
    "SELECT redo_wal_file AS first, pg_walfile_name(pg_current_wal_insert_lsn()) AS last FROM pg_control_checkpoint()",
  );
  const isNeededLog = (name: string) => rows.some(({ first, last }) => first <= name && name <= last);
  let askedAt = performance.now();
  // The server takes back a connection that stays silent, and then this fails.
  const checkStillHeld = () => connection.query(";");
  await cp(postgresFolderIn(from), postgresFolderIn(to), {
    recursive: true,
    mode: constants.COPYFILE_FICLONE,
    async filter(file) {
      if (performance.now() - askedAt > 1000) {
        await checkStillHeld();
        askedAt = performance.now();
      }
      const isLog = basename(dirname(file)) === "pg_wal" && /^[0-9A-F]{24}$/.test(basename(file));
      return !isLog || isNeededLog(basename(file));
    },
  });
  await checkStillHeld();
}
