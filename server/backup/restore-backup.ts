import pg from "pg";
import { connect, type Database, type Storage, withConnection } from "../database/connect";
import { appliedMigrations, knownMigrations, migrate, refuseNewer } from "../database/migrate";
import { listServers } from "../database/watch";
import { StartError } from "../errors";
import { createDataFolder } from "../start/data-folder";
import { type Manifest, readArchive, verifyArchive } from "./archive";
import { readContents } from "./catalog";
import { type Load, loadRows } from "./load-rows";
import { readChunks } from "./read-chunks";

const SCRATCH_SCHEMA = "hookline_restore";

export async function restoreBackup(storage: Storage, file: string, mayReplace: boolean) {
  await verifyArchive(file);
  const { manifest, chunks } = await readArchive(file);
  if (!manifest.migrations.every((name, index) => name === knownMigrations()[index]))
    throw new StartError(
      `The migrations of ${file} are not those of any release, so nothing was changed: restore it with the build that wrote it.`,
    );

  if (!storage.databaseUrl) await createDataFolder(storage.dataFolder);
  const database = await connect(storage, "command");
  const loaded = await withConnection(database, (connection) => {
    const check = () => refuseToOverwrite(connection, database, mayReplace);
    return restore(connection, database, storage, manifest, { contents: manifest, chunks, check });
  })
    .catch((error: unknown) => {
      if (!(error instanceof pg.DatabaseError)) throw error;
      throw new StartError(
        `Cannot restore into ${database.name}, which keeps the data that it had: ${error.message}.`,
      );
    })
    .finally(database.close);
  return { ...loaded, createdAt: manifest.createdAt, databaseName: database.name };
}

/** Rows are loaded into tables of the backup's own level, and the later migrations then carry them forward. */
async function restore(
  connection: pg.ClientBase,
  { name }: Database,
  storage: Storage,
  { migrations }: Manifest,
  load: Load,
) {
  const applied = await appliedMigrations(connection);
  refuseNewer(applied, name);
  if (applied.length > 0) await load.check?.();

  async function loadAndMigrate(level: number, rows: Load) {
    if (level < migrations.length) await migrate(connection, name, migrations.length - level);
    const loaded = await loadRows(connection, storage, rows);
    await migrate(connection, name);
    return loaded;
  }
  if (applied.length <= migrations.length) return loadAndMigrate(applied.length, load);

  // These tables are past the backup's level, so the backup is brought up to date beside them.
  const dropScratch = `RESET search_path; DROP SCHEMA IF EXISTS ${SCRATCH_SCHEMA} CASCADE`;
  await connection.query(
    `${dropScratch}; CREATE SCHEMA ${SCRATCH_SCHEMA}; SET search_path = ${SCRATCH_SCHEMA}`,
  );
  try {
    const loaded = await loadAndMigrate(0, { contents: load.contents, chunks: load.chunks });
    const contents = await readContents(connection);
    await connection.query("RESET search_path");
    await migrate(connection, name);
    await loadRows(connection, storage, {
      ...load,
      contents,
      chunks: readChunks(connection, contents, SCRATCH_SCHEMA),
    });
    return loaded;
  } finally {
    await connection.query(dropScratch);
  }
}

/** Nothing can be recorded before someone has an account. */
async function refuseToOverwrite(
  connection: pg.ClientBase,
  database: Database,
  mayReplace: boolean,
): Promise<void> {
  const { rowCount } = await connection.query("SELECT FROM people LIMIT 1");
  if (rowCount === 0) return;
  if (!mayReplace)
    throw new StartError(
      `There is already data in ${database.name}, so nothing was changed: add --replace to delete it, or restore somewhere else.`,
    );
  // A server remembers ids, which would then name other rows.
  if (database.isBorrowed || (await listServers(connection)).length > 0)
    throw new StartError(
      `A server is using ${database.name}, so nothing was changed: stop it before you replace its data.`,
    );
}
