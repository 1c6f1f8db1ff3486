import { withFacts, type WithPackedFacts } from "@/core/events/pack-facts";
import { groupBy } from "@/core/group-by";
import { inSlice, type Slice } from "@/features/analytics";
import { queryMany, type Sql, sql } from "@/server/database";
import type { CountedCall } from "./finding";

/** The calls of the events that meet a condition, by repository. */
export async function countCalls(slice: Slice, condition: Sql): Promise<Map<number, CountedCall[]>> {
  const calls = await queryMany<WithPackedFacts<CountedCall>>(sql`
    SELECT repo_id AS "repoId", tool, target, folder, facts, count(*)::int AS count
    FROM events JOIN scopes ON scopes.id = scope_id WHERE ${inSlice(slice, "at")} AND ${condition} GROUP BY 1, 2, 3, 4, 5`);
  return groupBy(calls.map(withFacts), ({ repoId }) => repoId);
}
