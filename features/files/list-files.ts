import * as v from "valibot";
import {
  contains,
  inSlice,
  listEntries,
  measured,
  sortedPage,
  sortSchema,
  toSlice,
} from "@/features/analytics";
import { sql } from "@/server/database";
import type { List, Page } from "@/server/http";

export interface FileRow {
  path: string;
  edits: number;
  breaks: number;
  /** Breaks after which no check of the same or wider scope passed. */
  unrepaired: number;
  rejectedEdits: number;
  /** The mean time from a break to its repair. */
  repairMs: number | null;
}

export const FILE_COLUMNS = [
  "path",
  "edits",
  "breaks",
  "unrepaired",
  "rejectedEdits",
  "repairMs",
] satisfies (keyof FileRow)[];

export const filesQuerySchema = v.object({ ...listEntries, sort: sortSchema("-breaks", FILE_COLUMNS) });

export function listFiles(query: v.InferOutput<typeof filesQuerySchema>, page: Page): Promise<List<FileRow>> {
  const slice = toSlice(query);
  const files = sql`
    SELECT path, coalesce(edits, 0) AS edits, coalesce(breaks, 0) AS breaks, coalesce(unrepaired, 0) AS unrepaired,
      coalesce(rejected, 0) AS "rejectedEdits", repair_ms AS "repairMs"
    FROM (
      SELECT key AS path, sum(count) FILTER (WHERE measure = 'edits') AS edits,
        sum(count) FILTER (WHERE measure = 'rejected-edits') AS rejected
      FROM (${measured(slice, ["edits", "rejected-edits"])}) m GROUP BY key
    ) edited FULL JOIN (
      SELECT path COLLATE "C" AS path, count(*) AS breaks, count(*) FILTER (WHERE fixed_at IS NULL) AS unrepaired,
        round(extract(epoch FROM avg(fixed_at - broke_at)) * 1000) AS repair_ms
      FROM episodes WHERE path IS NOT NULL AND ${inSlice(slice, "broke_at")} GROUP BY 1
    ) broken USING (path)
    WHERE ${contains(sql`path`, query.q)}`;
  return sortedPage(files, query.sort, "edits DESC, path", page);
}
