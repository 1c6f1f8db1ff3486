import { randomBytes } from "node:crypto";
import { rmSync } from "node:fs";
import { lstat, open, rename, stat } from "node:fs/promises";
import { dirname } from "node:path";
import type { Writable } from "node:stream";
import type pg from "pg";
import { withExisting } from "../console/with-database";
import { type Storage, withConnection } from "../database/connect";
import { appliedMigrations } from "../database/migrate";
import { errorCode, StartError } from "../errors";
import { writeArchive } from "./archive";
import { PORTABLE_SETTINGS, quoteList, readContents, topTables } from "./catalog";
import { openSnapshot } from "./embedded-snapshot";
import { readChunks } from "./read-chunks";

/** Writes the database as it is at one moment, at whatever migration level it has. */
export function writeBackup(storage: Storage, file: string): Promise<{ bytes: number }> {
  return withExisting(storage, (database) =>
    writeWhole(file, async (output) => {
      const snapshot = database.isBorrowed ? await openSnapshot(database, storage.dataFolder) : undefined;
      await withConnection(snapshot ?? database, (connection) => dump(connection, output)).finally(() =>
        snapshot?.close(),
      );
    }),
  );
}

async function dump(connection: pg.ClientBase, output: Writable): Promise<void> {
  const names = topTables(await readContents(connection));
  // The lock comes before the snapshot, which would not protect a partition from being dropped.
  await connection.query(
    `BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; ${PORTABLE_SETTINGS};
     LOCK TABLE ${quoteList(names)} IN ACCESS SHARE MODE`,
  );
  const migrations = await appliedMigrations(connection);
  const contents = await readContents(connection);
  const manifest = { createdAt: new Date().toISOString(), migrations, ...contents };
  await writeArchive(manifest, readChunks(connection, contents), output);
  await connection.query("COMMIT");
}

/** `file` appears, or is replaced, only once all of it is on the disk. */
async function writeWhole(
  file: string,
  write: (output: Writable) => Promise<void>,
): Promise<{ bytes: number }> {
  const cannotWrite = (error: unknown) =>
    new StartError(
      `Cannot write ${file} (${errorCode(error)}): check its folder's permissions and free space.`,
    );
  const existing = await lstat(file).catch(() => undefined);
  if (existing && !existing.isFile())
    throw new StartError(`${file} is not an ordinary file: name a file to write.`);
  const draft = `${file}.${randomBytes(4).toString("hex")}.partial`;
  const handle = await open(draft, "wx", 0o600).catch((error: unknown) => {
    throw cannotWrite(error);
  });
  process.once("exit", () => rmSync(draft, { force: true }));
  await write(handle.createWriteStream()).catch((error: unknown) => {
    throw ["ENOSPC", "EDQUOT", "EFBIG"].includes(errorCode(error) ?? "") ? cannotWrite(error) : error;
  });
  await sync(draft);
  await rename(draft, file);
  await sync(dirname(file));
  return { bytes: (await stat(file)).size };
}

async function sync(path: string): Promise<void> {
  const handle = await open(path, "r");
  await handle.sync().finally(() => handle.close());
}
