import { rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { finished } from "node:stream/promises";
import pg from "pg";
import { from as copyFrom } from "pg-copy-streams";
import type { Storage } from "../database/connect";
import { postgresFolderIn } from "../database/embedded";
import {
  type Chunk,
  type Contents,
  PORTABLE_SETTINGS,
  quoteList,
  readContents,
  type Table,
  topTables,
} from "./catalog";

const CHUNK_FILE = "restore.copy";
/** PGlite never checkpoints by itself, and its log would grow to the size of the backup. */
const CHUNKS_A_CHECKPOINT = 100;

export interface Load {
  contents: Contents;
  chunks: AsyncIterable<Chunk>;
  /** Runs once nobody else can write, and may throw to leave all as it was. */
  check?(this: void): Promise<void>;
}

/**
 * Replaces the rows of the current schema in one transaction. Tables that the schema lacks belong to another
 * program that shared the database, and are left out.
 */
export async function loadRows(
  connection: pg.ClientBase,
  storage: Storage,
  load: Load,
): Promise<{ rows: number; leftOut: string[] }> {
  await connection.query(`BEGIN; ${PORTABLE_SETTINGS}; SET LOCAL maintenance_work_mem = '64MB'`);
  try {
    const loaded = await replaceRows(connection, storage, load);
    await connection.query("COMMIT");
    return loaded;
  } catch (error) {
    await connection.query("ROLLBACK").catch(() => {});
    throw error;
  }
}

async function replaceRows(connection: pg.ClientBase, storage: Storage, { contents, chunks, check }: Load) {
  const present = await readContents(connection);
  const names = topTables(contents).filter((name) => topTables(present).includes(name));
  const isLoaded = ({ name, partition }: Table) => names.includes(partition?.parent ?? name);
  await connection.query(`LOCK TABLE ${quoteList(names)}`);
  await check?.();

  const rebuild = await suspendUpkeep(connection, names);
  for (const { name } of present.tables.filter((table) => table.partition && isLoaded(table)))
    await connection.query(`DROP TABLE ${pg.escapeIdentifier(name)}`);
  await connection.query(`TRUNCATE ${quoteList(names)} RESTART IDENTITY`);
  for (const table of contents.tables.filter(isLoaded)) await createIfPartition(connection, table);

  let rows = 0;
  let copied = 0;
  for await (const chunk of chunks) {
    if (!isLoaded(chunk.table)) continue;
    rows += await copyIn(connection, storage, chunk);
    if (!storage.databaseUrl && ++copied % CHUNKS_A_CHECKPOINT === 0) await connection.query("CHECKPOINT");
  }

  const ofPartitions = contents.tables.filter(isLoaded).flatMap(({ partition }) => partition?.own ?? []);
  for (const statement of [...ofPartitions, ...rebuild]) await connection.query(statement);
  for (const { name, lastValue } of contents.sequences) {
    // Unlike setval alone, a restart is undone with the transaction.
    await connection.query(`ALTER SEQUENCE IF EXISTS ${pg.escapeIdentifier(name)} RESTART`);
    await connection.query("SELECT setval(to_regclass($1), $2)", [pg.escapeIdentifier(name), lastValue]);
  }
  await connection.query(`ANALYZE ${quoteList(names)}`);
  return { rows, leftOut: topTables(contents).filter((name) => !names.includes(name)) };
}

/**
 * Drops foreign keys and plain indexes and turns triggers off, so that tables load quickly and in any order.
 * Gives the statements that bring them back, which also check every reference.
 */
async function suspendUpkeep(connection: pg.ClientBase, names: string[]): Promise<string[]> {
  const { rows } = await connection.query<{ suspend: string; resume: string }>(
    `SELECT 1 AS step, format('ALTER TABLE %s DROP CONSTRAINT %I', conrelid::regclass, conname) AS suspend,
       format('ALTER TABLE %s ADD CONSTRAINT %I %s', conrelid::regclass, conname, pg_get_constraintdef(oid)) AS resume
     FROM pg_constraint WHERE contype = 'f' AND conparentid = 0 AND conrelid = ANY ($1::regclass[])
     UNION ALL
     SELECT 2, format('DROP INDEX %s', indexrelid::regclass), replace(pg_get_indexdef(indexrelid), ' ON ONLY ', ' ON ')
     FROM pg_index WHERE NOT indisunique AND NOT indisexclusion AND indrelid = ANY ($1::regclass[])
     UNION ALL
     SELECT 3, format('ALTER TABLE %s DISABLE TRIGGER %I', tgrelid::regclass, tgname),
       format('ALTER TABLE %s ENABLE TRIGGER %I', tgrelid::regclass, tgname)
     FROM pg_trigger WHERE NOT tgisinternal AND tgenabled = 'O' AND tgrelid = ANY ($1::regclass[])
     ORDER BY step`,
    [names.map(pg.escapeIdentifier)],
  );
  for (const { suspend } of rows) await connection.query(suspend);
  return rows.map(({ resume }) => resume).toReversed();
}

async function createIfPartition(connection: pg.ClientBase, { name, partition }: Table): Promise<void> {
  if (!partition) return;
  const { parent, bound, options } = partition;
  await connection.query(
    `CREATE TABLE ${pg.escapeIdentifier(name)} PARTITION OF ${pg.escapeIdentifier(parent)} ${bound}
     ${options.length > 0 ? `WITH (${options.join()})` : ""}`,
  );
}

async function copyIn(
  connection: pg.ClientBase,
  { databaseUrl, dataFolder }: Storage,
  { table, rows }: Chunk,
): Promise<number> {
  const copy = (source: string) =>
    `COPY ${pg.escapeIdentifier(table.name)} (${quoteList(table.columns)}) FROM ${source} (FREEZE)`;
  if (databaseUrl) {
    const stream = connection.query(copyFrom(copy("STDIN")));
    await finished(stream.end(rows));
    return stream.rowCount;
  }
  // PGlite cannot wait for input in the middle of a statement, but it can read a file in its own folder.
  const file = join(postgresFolderIn(dataFolder), CHUNK_FILE);
  await writeFile(file, rows, { mode: 0o600 });
  const { rowCount } = await connection.query(copy(`'${CHUNK_FILE}'`)).finally(() => rm(file));
  return rowCount ?? 0;
}
