import * as v from "valibot";
import { db, raw, type Sql, sql } from "@/server/database";
import type { List, Page } from "@/server/http";

/** The `sort` of a list: a column for ascending order, or `-column` for descending. */
export function sortSchema(defaultSort: string, columns: readonly string[]) {
  return v.optional(v.picklist(columns.flatMap((column) => [column, `-${column}`])), defaultSort);
}

/** One page of `query`. `sort` has passed `sortSchema`, and `thenBy` settles ties. */
export async function sortedPage<Row>(
  query: Sql,
  sort: string,
  thenBy: string,
  page: Page,
): Promise<List<Row>> {
  const order = sort.startsWith("-") ? `"${sort.slice(1)}" DESC` : `"${sort}" ASC`;
  const [list] = await db().$queryRaw<[List<Row>]>(sql`
    WITH listed AS (${query})
    SELECT (SELECT count(*)::int FROM listed) AS total, (
      SELECT coalesce(json_agg(page), '[]') FROM (
        SELECT * FROM listed ORDER BY ${raw(order)} NULLS LAST, ${raw(thenBy)} LIMIT ${page.limit} OFFSET ${page.offset}
      ) page
    ) AS rows`);
  return list;
}

/** Sorts by `sort`, then by each of `thenBy` in the same form. As in `sortedPage`, nulls come last. */
export function sortRows<Row extends object>(rows: Row[], sort: string, ...thenBy: string[]): Row[] {
  const orders = [sort, ...thenBy].map((order) => ({
    column: order.replace(/^-/, "") as keyof Row,
    sign: order.startsWith("-") ? -1 : 1,
  }));
  return rows.sort((a, b) => {
    for (const { column, sign } of orders) {
      const [left, right] = [a[column], b[column]];
      if (left === right) continue;
      if (left == null || right == null) return left == null ? 1 : -1;
      return left < right ? -sign : sign;
    }
    return 0;
  });
}
