import * as v from "valibot";
import type { Role } from "@/core/roles";
import { onReadReplica } from "../database";
import { Refusal } from "../errors";
import { hideNames, personFilterOf } from "../hidden-names";
import { csvResponse } from "./csv";
import { integerText } from "./fields";
import { route } from "./route";

const MAX_PAGE_ROWS = 1000;
export const MAX_CSV_ROWS = 100_000;
const CSV_PAGE_ROWS = 2000;

export const pagingSchema = v.object({
  limit: v.optional(integerText(1, MAX_PAGE_ROWS)),
  offset: v.optional(integerText(0, 1e9), "0"),
  format: v.optional(v.picklist(["json", "csv"]), "json"),
});

export interface Page {
  limit: number;
  offset: number;
  /** Only the rows that follow this one, whose `total` nobody reads. */
  after?: string;
}

export interface List<Row> {
  rows: Row[];
  total: number;
  /** Counting stopped early: there are at least `total` rows. */
  isTotalCut?: boolean;
}

export function slice<Row>(rows: Row[], { offset, limit }: Page): List<Row> {
  return { rows: rows.slice(offset, offset + limit), total: rows.length };
}

interface ListDefinition<Query, Row> {
  /** For the CSV file. */
  name: string;
  columns: (keyof Row & string)[];
  querySchema: v.GenericSchema<unknown, Query>;
  load(this: void, query: Query, page: Page): Promise<List<Row>>;
  /** Set for a list that is too large to load at once. It is the next page's `after`. */
  cursorOf?(this: void, row: Row): string;
  /** As for a route. */
  showsNames?: boolean;
}

type Paging = v.InferOutput<typeof pagingSchema>;

/** A route that answers with one page of JSON, or with a CSV file of the whole list. */
export function listRoute<Query extends Paging, Row extends object>(
  list: ListDefinition<Query, Row>,
  access: Role = "viewer",
) {
  const { querySchema, columns, showsNames } = list;
  return route({ access, query: querySchema, columns, showsNames }, ({ query }) => answerList(list, query));
}

export async function answerList<Query extends Paging, Row extends object>(
  { name, columns, load, cursorOf, showsNames }: Omit<ListDefinition<Query, Row>, "querySchema">,
  query: Query,
): Promise<List<Row> | Response> {
  const { limit, offset, format } = query;
  const read = (page: Page) => onReadReplica(() => load(query, page));
  if (format === "json") return read({ limit: limit ?? 100, offset });
  const size = limit ?? (cursorOf ? CSV_PAGE_ROWS : MAX_CSV_ROWS);
  const first = await read({ limit: size, offset });
  if (limit === undefined && first.total - offset > MAX_CSV_ROWS) {
    throw new Refusal(
      413,
      `A CSV file holds at most ${MAX_CSV_ROWS} rows, and this list has more. Narrow the filters.`,
    );
  }
  // A file is sent after the route has answered. The route has checked that a person filter is the viewer's own.
  const shown = async (rows: Row[]) => (showsNames ? rows : hideNames(rows, personFilterOf(query)));
  async function* pages() {
    yield await shown(first.rows);
    if (!cursorOf || limit !== undefined) return;
    for (let last = first.rows[size - 1]; last;) {
      const { rows } = await read({ limit: size, offset: 0, after: cursorOf(last) });
      if (rows.length > 0) yield await shown(rows);
      last = rows[size - 1];
    }
  }
  return csvResponse(name, columns, pages());
}
