import { type Sql, sql } from "@/server/database";
import type { Page } from "@/server/http";

/** Up to this many matches, sorting them all is quicker than any bad luck in a walk back through time. */
const FEW = 5000;

/**
 * A query for a page of the events that match, newest first. Postgres would walk the time index until it
 * had the page, which reads most of the table when matches are rare or old. `total` says when they are.
 */
export function latestEvents(where: Sql, total: number, { limit, offset }: Page): Sql {
  const matches = total <= FEW ? sql`(SELECT * FROM events WHERE ${where} OFFSET 0) few` : sql`events WHERE ${where}`;
  return sql`SELECT * FROM ${matches} ORDER BY at DESC, id DESC LIMIT ${limit} OFFSET ${offset}`;
}
