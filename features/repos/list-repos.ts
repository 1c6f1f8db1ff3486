import { db } from "@/server/database";
import { type Page, pagingSchema, slice } from "@/server/http";

export interface RepoRow {
  id: number;
  name: string;
  key: string;
  /** The name, or the key where two repositories share a name. */
  label: string;
}

export function listRepos(): Promise<RepoRow[]> {
  return db().$queryRaw<RepoRow[]>`
    SELECT id, name, key,
      CASE WHEN count(*) OVER (PARTITION BY name) = 1 THEN name
        WHEN key LIKE 'commit:%' THEN name || ' (' || substr(key, 8, 7) || ')'
        ELSE key END AS label
    FROM repos ORDER BY lower(name), id`;
}

export const repoList = {
  name: "repos",
  columns: ["id", "name", "key"] satisfies (keyof RepoRow)[],
  querySchema: pagingSchema,
  load: async (_query: unknown, page: Page) => slice(await listRepos(), page),
};
