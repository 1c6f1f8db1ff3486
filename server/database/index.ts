import { runtime } from "../runtime";
import type { Prisma, PrismaClient } from "./generated/client";

export { empty, join, raw, type Sql, sqltag as sql } from "@prisma/client/runtime/client";
export { storableJson } from "./storable-json";

/** Inside a transaction, use only its own handle: the embedded database has no second connection. */
export type Transaction = Prisma.TransactionClient;

export function db(): PrismaClient {
  return runtime().database;
}
