import { type Sql, sql } from "@/server/database";
import type { Page } from "@/server/http";
import { inSlice, type Slice } from "./filters";

/** Up to this many matches, sorting them all is quicker than any bad luck in a walk back through time. */
const FEW = 5000;

/**
 * A query for a page of the slice's events that meet a condition, newest first. Few matches are best found by
 * their own index, and many by walking back through time. Postgres has to guess which; `total` knows.
 */
export function latestEvents(slice: Slice, condition: Sql, total: number, { limit, offset }: Page): Sql {
  const order = sql`ORDER BY at DESC, id DESC`;
  const page = sql`${order} LIMIT ${limit} OFFSET ${offset}`;
  // OFFSET 0 makes Postgres plan the subquery by itself.
  if (total <= FEW)
    return sql`SELECT * FROM (SELECT * FROM events WHERE ${inSlice(slice, "at")} AND ${condition} OFFSET 0) events ${page}`;
  const everyScope = { ...slice, scopeIds: undefined };
  return sql`SELECT * FROM (SELECT * FROM events WHERE ${inSlice(everyScope, "at")} ${order} OFFSET 0) events
    WHERE ${inSlice(slice, "at")} AND ${condition} ${page}`;
}
