import { stringify } from "csv-stringify/sync";
import * as v from "valibot";
import { Refusal } from "../errors";
import { integerText } from "./fields";
import { route } from "./route";

const MAX_PAGE_ROWS = 1000;
const MAX_CSV_ROWS = 100_000;

export const pagingSchema = v.object({
  limit: v.optional(integerText(1, MAX_PAGE_ROWS)),
  offset: v.optional(integerText(0, 1e9), "0"),
  format: v.optional(v.picklist(["json", "csv"]), "json"),
});

export interface Page {
  limit: number;
  offset: number;
}

export interface List<Row> {
  rows: Row[];
  total: number;
}

export function slice<Row>(rows: Row[], { offset, limit }: Page): List<Row> {
  return { rows: rows.slice(offset, offset + limit), total: rows.length };
}

export interface ListDefinition<Query, Row> {
  /** For the CSV file. */
  name: string;
  columns: (keyof Row & string)[];
  querySchema: v.GenericSchema<unknown, Query>;
  load(this: void, query: Query, page: Page): Promise<List<Row>>;
}

type Paging = v.InferOutput<typeof pagingSchema>;

/** A route that any viewer may read, as one page of JSON or as a CSV file of the whole list. */
export function listRoute<Query extends Paging, Row extends object>(list: ListDefinition<Query, Row>) {
  return route({ access: "viewer", query: list.querySchema }, ({ query }) => answerList(list, query));
}

async function answerList<Query extends Paging, Row extends object>(
  { name, columns, load }: ListDefinition<Query, Row>,
  query: Query,
): Promise<List<Row> | Response> {
  const { limit, offset, format } = query;
  if (format === "json") return load(query, { limit: limit ?? 100, offset });
  const { rows, total } = await load(query, { limit: limit ?? MAX_CSV_ROWS, offset });
  if (limit === undefined && total - offset > MAX_CSV_ROWS) {
    throw new Refusal(
      413,
      `A CSV file holds at most ${MAX_CSV_ROWS} rows, and this list has ${total}. Narrow the filters.`,
    );
  }
  const text = stringify(rows, {
    header: true,
    columns,
    escape_formulas: true,
    cast: {
      date: (date) => date.toISOString(),
      boolean: String,
      object: (value) => (Array.isArray(value) ? value.join(", ") : JSON.stringify(value)),
    },
  });
  return new Response(text, {
    headers: {
      "content-type": "text/csv; charset=utf-8",
      "content-disposition": `attachment; filename="hookline-${name}.csv"`,
    },
  });
}
