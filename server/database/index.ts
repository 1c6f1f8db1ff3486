import { runtime } from "../runtime";
import type { Prisma, PrismaClient } from "./generated/client";
import type { Statements } from "./pipeline";
import { PREPARED } from "./prepared";
import { toJson } from "./storable-json";

export { inPipeline, type Pipeline, type Statements } from "./pipeline";
export { storableJson, toJson } from "./storable-json";

/** Inside a transaction, use only its own handle: the embedded database has no second connection. */
export type Transaction = Prisma.TransactionClient;

export function db(): PrismaClient {
  const { readReplica, database } = runtime();
  return readReplica?.client() ?? database;
}

/**
 * Runs a heavy read, with `db()` as the read replica if there is one that is up to date. `work` must write nothing,
 * and is run again on the primary if it fails.
 */
export function onReadReplica<Result>(work: () => Promise<Result>): Promise<Result> {
  return runtime().readReplica?.read(work) ?? work();
}

export type Sql = Prisma.Sql;

export const sql: typeof Prisma.sql = (...parts) => runtime().fragments.sql(...parts);

/** A statement that runs for every batch, which each connection parses only once. Its text must never vary. */
export const prepared = (...parts: Parameters<typeof sql>): Sql => sql`${raw(PREPARED)}${sql(...parts)}`;

/** Text that goes into the statement as it is: never anything from outside. */
export const raw: typeof Prisma.raw = (text) => runtime().fragments.raw(text);

export const join: typeof Prisma.join = (...parts) => runtime().fragments.join(...parts);

/** Many ids as one parameter, which Prisma would otherwise look at one by one. */
export const idArray = (ids: number[]): Sql => sql`${`{${ids.join(",")}}`}::int[]`;

/** The same for event ids, which must be well formed. */
export const uuidArray = (ids: string[]): Sql => sql`${`{${ids.join(",")}}`}::uuid[]`;

/** Makes `rows` the only ones of a table that meet a condition. Those that are already there are not written again. */
export async function replaceRows(
  transaction: Statements,
  table: string,
  condition: Sql,
  rows: object[],
): Promise<void> {
  await transaction.$executeRaw(prepared`
    WITH wanted AS MATERIALIZED (SELECT * FROM json_populate_recordset(NULL::${raw(table)}, ${toJson(rows)}::json)),
      gone AS (DELETE FROM ${raw(table)} old WHERE ${condition} AND old::text NOT IN (SELECT wanted::text FROM wanted) RETURNING 1)
    INSERT INTO ${raw(table)} SELECT * FROM wanted WHERE (SELECT count(*) FROM gone) >= 0 ON CONFLICT DO NOTHING`);
}

/** A query's rows by way of one JSON value, which for more than a few is several times quicker. Times come as text. */
export async function queryMany<Row>(query: Sql): Promise<Row[]> {
  const [{ rows }] = await db().$queryRaw<
    [{ rows: string }]
  >`SELECT coalesce(json_agg(listed), '[]')::text AS rows FROM (${query}) listed`;
  return JSON.parse(rows) as Row[];
}
