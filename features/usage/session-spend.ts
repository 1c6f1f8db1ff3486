import { TOKEN_KINDS } from "@/core/events/schema";
import { groupBy } from "@/core/group-by";
import { db, sql } from "@/server/database";
import { loadPricing, type Spend, type TokenSum } from "./prices";

/** Returns a look-up of each of these sessions' tokens and cost. */
export async function sumSessionSpend(sessionIds: number[]): Promise<(sessionId: number) => Spend> {
  const { periodOf, add } = await loadPricing();
  const sums = await db().$queryRaw<(TokenSum & { sessionId: number })[]>`
    SELECT session_id AS "sessionId", coalesce(model, '') AS model, ${periodOf(sql`at`)} AS period, kind.name AS kind, sum(kind.tokens)::float8 AS tokens
    FROM events JOIN contexts ON contexts.id = context_id, unnest(${[...TOKEN_KINDS]}::text[], events.tokens) AS kind (name, tokens)
    WHERE session_id = ANY (${sessionIds}::int[]) AND events.tokens IS NOT NULL AND kind.tokens > 0 GROUP BY 1, 2, 3, 4`;
  const bySession = groupBy(sums, ({ sessionId }) => sessionId);
  return (sessionId) => add(bySession.get(sessionId) ?? []);
}
