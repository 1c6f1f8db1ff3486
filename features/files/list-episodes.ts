import * as v from "valibot";
import { inSlice, listEntries, sortedPage, toSlice } from "@/features/analytics";
import { sql } from "@/server/database";
import { type List, type Page, queryText } from "@/server/http";
import type { Blame } from "./find-episodes";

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
}

export const EPISODE_COLUMNS = [
  "brokeAt",
  "path",
  "blame",
  "family",
  "failures",
  "fixedAt",
] satisfies (keyof EpisodeRow)[];

export const episodesQuerySchema = v.object({
  ...listEntries,
  path: v.optional(queryText),
  /** `unattributed` lists the failures that no edit explains. */
  kind: v.optional(v.picklist(["breaks", "unattributed"]), "breaks"),
});

export function listEpisodes(
  query: v.InferOutput<typeof episodesQuerySchema>,
  page: Page,
): Promise<List<EpisodeRow>> {
  const episodes = sql`
    SELECT path, blame, family, failures, broke_at AS "brokeAt", fixed_at AS "fixedAt",
      edit_id AS "editId", check_id AS "checkId", fix_id AS "fixId"
    FROM episodes
    WHERE ${inSlice(toSlice(query), "broke_at")} AND (path IS NULL) = ${query.kind === "unattributed"}
      AND ${query.path === undefined ? sql`true` : sql`path = ${query.path}`}`;
  return sortedPage(episodes, "-brokeAt", `"checkId", path, family`, page);
}
