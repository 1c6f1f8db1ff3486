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
import { idArray, type Sql, sql } from "@/server/database";
import { type List, type Page, queryText } from "@/server/http";
import { findMostBroken } from "./most-broken";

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

const isUnder = (column: Sql, under: string) =>
  under === "" ? sql`true` : sql`starts_with(${column}, ${under})`;

/** A condition on `episodes`: an edit was to blame. */
export const isBreakIn = (slice: Slice) =>
  sql`path IS NOT NULL AND ${inSlice(slice, "broke_at")} AND ${slice.repoId === undefined ? sql`true` : sql`repo_id = ${slice.repoId}`}`;

/** A query for rows that sum to each file's edits and breaks. */
const fileParts = (slice: Slice, under: string) => sql`
  SELECT repo_id AS "repoId", key AS path, count AS edits, 0 AS breaks FROM (${measured(slice, ["edits"])}) m WHERE ${isUnder(sql`key`, under)}
  UNION ALL
  SELECT repo_id, path, 0, 1 FROM episodes WHERE ${isBreakIn(slice)} AND ${isUnder(sql`path`, under)}`;

/** The same for each repository's. */
const repoParts = (slice: Slice) => sql`
  SELECT repo_id AS "repoId", '' AS path, amount::int AS edits, 0 AS breaks FROM (${measured(slice, ["repo-edits"])}) m
  UNION ALL
  SELECT repo_id, '', 0, count(*) FROM episodes WHERE ${isBreakIn(slice)} GROUP BY 1`;

export const fileList = {
  name: "files",
  columns: FILE_COLUMNS,
  querySchema: filesQuerySchema,
  async load(query: v.InferOutput<typeof filesQuerySchema>, page: Page): Promise<List<FileRow>> {
    const slice = await toSlice(query);
    const isFound = (path: Sql) => sql`${isUnder(path, query.under)} AND ${contains(path, query.q)}`;
    const breaks = sql`SELECT * FROM episodes WHERE ${isBreakIn(slice)} AND ${isFound(sql`path`)}`;
    const most = query.sort === "-breaks" ? await findMostBroken(breaks, page) : undefined;
    const isListed = (path: Sql) =>
      most
        ? sql`(repo_id, ${path}) IN (SELECT * FROM unnest(${idArray(most.repoIds)}, ${most.paths}::text[]))`
        : sql`true`;
    const files = sql`
      SELECT repo_id AS "repoId", repos.name AS repo, path, coalesce(edits, 0) AS edits, coalesce(rejected, 0) AS "rejectedEdits",
        coalesce(breaks, 0) AS breaks, coalesce(breaks - repaired, 0) AS unrepaired,
        round(coalesce(breaks, 0)::float8 / edits * 10000) / 10000 AS "breakRate",
        round(repair_ms / repaired) AS "repairMs", round(attempts::float8 / repaired * 10) / 10 AS "repairAttempts"
      FROM (
        SELECT repo_id, key AS path, sum(count) FILTER (WHERE measure = 'edits') AS edits, sum(count) FILTER (WHERE measure <> 'edits') AS rejected
        FROM (${measured(slice, ["edits", "rejected-edits"], { keys: most?.paths, repoIds: most?.repoIds })}) m
        WHERE ${isFound(sql`key`)} AND ${isListed(sql`key`)} GROUP BY 1, 2
      ) edited FULL JOIN (
        SELECT repo_id, path, count(*) AS breaks, count(fixed_at) AS repaired, date_part('epoch', sum(fixed_at - broke_at)) * 1000 AS repair_ms,
          sum(failures) FILTER (WHERE fixed_at IS NOT NULL) AS attempts
        FROM (${breaks}) breaks WHERE ${isListed(sql`path`)} GROUP BY 1, 2
      ) broken USING (repo_id, path) JOIN repos ON repos.id = repo_id`;
    const list = await sortedPage<FileRow>(files, query.sort, `edits DESC, path, "repoId"`, page);
    return most ? { ...list, total: most.total, isTotalCut: true } : list;
  },
};

export const folderList = {
  name: "folders",
  columns: ["name", "path", "edits", "breaks"] satisfies (keyof FolderRow)[],
  querySchema: foldersQuerySchema,
  async load(query: v.InferOutput<typeof foldersQuerySchema>, page: Page): Promise<List<FolderRow>> {
    const { under, q } = query;
    const slice = await toSlice(query);
    const listBy = (parts: Sql, child: Sql, search: string | undefined) => {
      const folders = sql`
        WITH named AS (
          SELECT "repoId", ${child} AS child, sum(edits) AS edits, sum(breaks) AS breaks
          FROM (SELECT *, substr(path, length(${under}::text) + 1) AS rest FROM (${parts}) parts) children GROUP BY 1, 2
        ), shown AS (SELECT count(DISTINCT "repoId") AS repos FROM named)
        SELECT "repoId", concat_ws('/', CASE WHEN shown.repos > 1 THEN repos.name END, nullif(child, '')) AS name,
          ${under} || child AS path, edits, breaks
        FROM named JOIN repos ON repos.id = "repoId", shown WHERE edits > 0 AND ${contains(sql`child`, search)}`;
      return sortedPage<FolderRow>(folders, "-edits", `path, "repoId"`, page);
    };
    if (under === "" && query.repo === undefined && q === undefined) {
      const repos = await listBy(repoParts(slice), sql`''::text`, undefined);
      if (repos.total > MAX_REPOS_OPENED) return repos;
    }
    // Two levels at a time, since most repositories keep nearly everything under one folder.
    const child = sql`CASE WHEN strpos(rest, '/') = 0 THEN rest
      WHEN split_part(rest, '/', 3) = '' THEN split_part(rest, '/', 1) || '/'
      ELSE split_part(rest, '/', 1) || '/' || split_part(rest, '/', 2) || '/' END`;
    return listBy(fileParts(slice, under), child, q);
  },
};
