import { db, type Sql } from "@/server/database";
import type { Page } from "@/server/http";

/** With more broken files than this, most of a list's time would go to adding up files that it does not show. */
const MAX_COUNTED = 10_000;
const MAX_CANDIDATES = 500;

export interface MostBroken {
  /** How many files broke. */
  total: number;
  repoIds: number[];
  paths: string[];
}

/** Where very many files broke, those that can be on a page of the most broken. `breaks` is a query of episodes. */
export async function findMostBroken(breaks: Sql, { offset, limit }: Page): Promise<MostBroken | undefined> {
  if (offset + limit > MAX_CANDIDATES) return undefined;
  const [found] = await db().$queryRaw<MostBroken[]>`
    WITH broken AS MATERIALIZED (SELECT repo_id, path, count(*) AS breaks FROM (${breaks}) breaks GROUP BY 1, 2)
    SELECT (SELECT count(*)::int FROM broken) AS total, json_agg(repo_id) AS "repoIds", json_agg(path) AS paths
    FROM (SELECT * FROM broken ORDER BY breaks DESC FETCH FIRST (${offset + limit}::int) ROWS WITH TIES) most
    HAVING count(*) <= ${MAX_CANDIDATES}`;
  return found && found.total > MAX_COUNTED ? found : undefined;
}
