import * as v from "valibot";
import type { Blame } from "@/core/episodes";
import { contains, inSlice, listEntries, sortedPage, toSlice } from "@/features/analytics";
import { db, sql } from "@/server/database";
import { type List, type Page, queryText } from "@/server/http";

export interface EpisodeRow {
  path: string | null;
  blame: Blame | null;
  family: string;
  failures: number;
  brokeAt: string;
  fixedAt: string | null;
  editId: string | null;
  checkId: string;
  fixId: string | null;
  session: string;
  /** The failing check's first error lines. */
  excerpt: string | null;
}

const EPISODE_COLUMNS = [
  "brokeAt",
  "path",
  "blame",
  "family",
  "failures",
  "fixedAt",
  "excerpt",
] satisfies (keyof EpisodeRow)[];

const episodesQuerySchema = v.object({
  ...listEntries,
  path: v.optional(queryText),
  /** `unattributed` lists the failures that no edit explains. */
  kind: v.optional(v.picklist(["breaks", "unrepaired", "unattributed"]), "breaks"),
});

async function listEpisodes(
  query: v.InferOutput<typeof episodesQuerySchema>,
  page: Page,
): Promise<List<EpisodeRow>> {
  const episodes = sql`
    SELECT path, blame, family, failures, broke_at AS "brokeAt", fixed_at AS "fixedAt",
      edit_id AS "editId", check_id AS "checkId", fix_id AS "fixId", sessions.key AS session
    FROM episodes JOIN sessions ON sessions.id = session_id
    WHERE ${inSlice(await toSlice(query), "broke_at")} AND (path IS NULL) = ${query.kind === "unattributed"}
      AND ${contains(sql`concat_ws(' ', path, family)`, query.q)} AND (fixed_at IS NULL OR ${query.kind !== "unrepaired"})
      AND ${query.path === undefined ? sql`true` : sql`path = ${query.path}`}`;
  const list = await sortedPage<EpisodeRow>(episodes, "-brokeAt", `"checkId", path, family`, page);
  const excerpts = await db().$queryRaw<{ id: string; excerpt: string | null }[]>`
    SELECT id::text, extra ->> 'excerpt' AS excerpt
    FROM unnest(${list.rows.map(({ checkId }) => checkId)}::uuid[], ${list.rows.map(({ brokeAt }) => new Date(brokeAt))}::timestamptz[]) AS checks (id, at)
    JOIN events USING (id, at)`;
  const excerptOf = new Map(excerpts.map(({ id, excerpt }) => [id, excerpt]));
  return { ...list, rows: list.rows.map((row) => ({ ...row, excerpt: excerptOf.get(row.checkId) ?? null })) };
}

export const episodeList = {
  name: "episodes",
  columns: EPISODE_COLUMNS,
  querySchema: episodesQuerySchema,
  load: listEpisodes,
};
