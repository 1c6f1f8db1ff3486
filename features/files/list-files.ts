import * as v from "valibot";
import {
  contains,
  inSlice,
  listEntries,
  measured,
  type Slice,
  sortedPage,
  sortSchema,
  toSlice,
} from "@/features/analytics";
import { type Sql, sql } from "@/server/database";
import { type List, type Page, queryText } from "@/server/http";

export interface FileRow {
  repoId: number;
  repo: string;
  path: string;
  edits: number;
  breaks: number;
  /** Breaks out of edits. */
  breakRate: number | null;
  /** Breaks that no check showed to be repaired before their session's last event. */
  unrepaired: number;
  rejectedEdits: number;
  /** Means over the breaks that were repaired: the time that it took, and the runs of the check. */
  repairMs: number | null;
  repairAttempts: number | null;
}

/** A folder ends in a slash. Where there are many repositories, each is one, with an empty path. */
export interface FolderRow {
  repoId: number;
  name: string;
  path: string;
  edits: number;
  breaks: number;
}

const FILE_COLUMNS = [
  "path",
  "repo",
  "edits",
  "breaks",
  "breakRate",
  "unrepaired",
  "rejectedEdits",
  "repairMs",
  "repairAttempts",
] satisfies (keyof FileRow)[];

const MAX_REPOS_OPENED = 4;

const entries = { ...listEntries, under: v.optional(queryText, "") };
const filesQuerySchema = v.object({ ...entries, sort: sortSchema("-breaks", FILE_COLUMNS) });
const foldersQuerySchema = v.object(entries);

function fileFigures(slice: Slice, under: string): Sql {
  return sql`
    SELECT repo_id AS "repoId", path, sum(edits)::int AS edits, sum(rejected)::int AS "rejectedEdits", sum(breaks)::int AS breaks,
      sum(unrepaired)::int AS unrepaired, max(repair_ms) AS "repairMs", max(attempts) AS "repairAttempts"
    FROM (
      SELECT repo_id, key AS path, CASE measure WHEN 'edits' THEN count ELSE 0 END AS edits,
        CASE measure WHEN 'edits' THEN 0 ELSE count END AS rejected, 0 AS breaks, 0 AS unrepaired,
        NULL::float8 AS repair_ms, NULL::float8 AS attempts
      FROM (${measured(slice, ["edits", "rejected-edits"])}) m
      UNION ALL
      SELECT repo_id, path COLLATE "C", 0, 0, count(*)::int, (count(*) FILTER (WHERE fixed_at IS NULL))::int,
        round(date_part('epoch', avg(fixed_at - broke_at)) * 1000), round(avg(failures) FILTER (WHERE fixed_at IS NOT NULL), 1)::float8
      FROM episodes JOIN scopes ON scopes.id = scope_id WHERE path IS NOT NULL AND ${inSlice(slice, "broke_at")} GROUP BY 1, 2
    ) parts WHERE starts_with(path, ${under}) GROUP BY 1, 2`;
}

export const fileList = {
  name: "files",
  columns: FILE_COLUMNS,
  querySchema: filesQuerySchema,
  async load(query: v.InferOutput<typeof filesQuerySchema>, page: Page): Promise<List<FileRow>> {
    const files = sql`
      SELECT f.*, repos.name AS repo, round(breaks::float8 / nullif(edits, 0) * 10000) / 10000 AS "breakRate"
      FROM (${fileFigures(await toSlice(query), query.under)}) f JOIN repos ON repos.id = "repoId"
      WHERE ${contains(sql`path`, query.q)}`;
    return sortedPage(files, query.sort, `edits DESC, path, "repoId"`, page);
  },
};

export const folderList = {
  name: "folders",
  columns: ["name", "path", "edits", "breaks"] satisfies (keyof FolderRow)[],
  querySchema: foldersQuerySchema,
  async load(query: v.InferOutput<typeof foldersQuerySchema>, page: Page): Promise<List<FolderRow>> {
    const { under } = query;
    // Two levels at a time, since most repositories keep nearly everything under one folder.
    const folders = sql`
      WITH files AS (${fileFigures(await toSlice(query), under)}),
        shown AS (SELECT count(DISTINCT "repoId") AS repos FROM files),
        children AS (
          SELECT "repoId", edits, breaks, substr(path, length(${under}::text) + 1) AS rest FROM files
        ), named AS (
          SELECT "repoId", sum(edits) AS edits, sum(breaks) AS breaks, CASE
            WHEN repos > ${MAX_REPOS_OPENED} AND ${under === ""} THEN ''
            WHEN strpos(rest, '/') = 0 THEN rest
            WHEN split_part(rest, '/', 3) = '' THEN split_part(rest, '/', 1) || '/'
            ELSE split_part(rest, '/', 1) || '/' || split_part(rest, '/', 2) || '/' END AS child
          FROM children, shown GROUP BY 1, 4
        )
      SELECT "repoId", concat_ws('/', CASE WHEN shown.repos > 1 THEN repos.name END, nullif(child, '')) AS name,
        ${under} || child AS path, edits, breaks
      FROM named JOIN repos ON repos.id = "repoId", shown WHERE edits > 0 AND ${contains(sql`child`, query.q)}`;
    return sortedPage(folders, "-edits", `path, "repoId"`, page);
  },
};
