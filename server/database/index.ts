import { runtime } from "../runtime";
import type { Prisma, PrismaClient } from "./generated/client";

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

/** Text that goes into the statement as it is: never anything from outside. */
export const raw: typeof Prisma.raw = (text) => runtime().fragments.raw(text);

export const join: typeof Prisma.join = (...parts) => runtime().fragments.join(...parts);

/** Many ids as one parameter, which Prisma would otherwise look at one by one. */
export const idArray = (ids: number[]): Sql => sql`${`{${ids.join(",")}}`}::int[]`;

/** The same for event ids, which must be well formed. */
export const uuidArray = (ids: string[]): Sql => sql`${`{${ids.join(",")}}`}::uuid[]`;
