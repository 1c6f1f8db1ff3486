import * as v from "valibot";
import type { Blame } from "@/core/episodes";
import { contains, inSlice, listEntries, toSlice } from "@/features/analytics";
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
  /** Null once retention has deleted it, and its events. */
  session: string | null;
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
  const episodes = sql`episodes
    WHERE ${inSlice(await toSlice(query), "broke_at")} AND (path IS NULL) = ${query.kind === "unattributed"}
      AND ${contains(sql`concat_ws(' ', path, family)`, query.q)} AND (fixed_at IS NULL OR ${query.kind !== "unrepaired"})
      AND ${query.path === undefined ? sql`true` : sql`path = ${query.path}`}`;
  const newestFirst = sql`broke_at DESC, check_id, path, family`;
  const [list] = await db().$queryRaw<[List<EpisodeRow>]>`
    SELECT (SELECT count(*)::int FROM ${episodes}) AS total, coalesce(json_agg(page), '[]') AS rows FROM (
      SELECT path, blame, family, failures, broke_at AS "brokeAt", fixed_at AS "fixedAt", edit_id AS "editId",
        check_id AS "checkId", fix_id AS "fixId", (SELECT key FROM sessions WHERE id = session_id) AS session,
        (SELECT extra ->> 'excerpt' FROM events WHERE id = check_id AND at = broke_at) AS excerpt
      FROM (SELECT * FROM ${episodes} ORDER BY ${newestFirst} LIMIT ${page.limit} OFFSET ${page.offset}) latest ORDER BY ${newestFirst}
    ) page`;
  return list;
}

export const episodeList = {
  name: "episodes",
  columns: EPISODE_COLUMNS,
  querySchema: episodesQuerySchema,
  load: listEpisodes,
};
