import * as v from "valibot";
import type { Refuser } from "@/core/events/schema";
import { contains, listEntries, measured, sortedPage, sortSchema, toSlice } from "@/features/analytics";
import { sql } from "@/server/database";
import type { List, Page } from "@/server/http";

/** The attempts credited to one rule or, where no rule was behind them, at one command, file or tool. */
export interface BlockedRow {
  rule: string | null;
  kind: "rule" | "command" | "read" | "write" | "tool";
  subject: string;
  attempts: number;
  refusedBy: Partial<Record<Refuser, number>>;
}

const BLOCKED_COLUMNS = ["rule", "kind", "subject", "attempts", "refusedBy"] satisfies (keyof BlockedRow)[];

const blockedQuerySchema = v.object({
  ...listEntries,
  sort: sortSchema("-attempts", ["subject", "attempts"]),
});

function listBlocked(query: v.InferOutput<typeof blockedQuerySchema>, page: Page): Promise<List<BlockedRow>> {
  const blocked = sql`
    SELECT CASE WHEN kind = 'rule' THEN subject END AS rule, kind, subject, sum(count) AS attempts,
      json_object_agg(part, count ORDER BY count DESC, part) AS "refusedBy"
    FROM (
      SELECT split_part(key, ':', 1) AS kind, substr(key, strpos(key, ':') + 1) AS subject, part, sum(count) AS count
      FROM (${measured(toSlice(query), ["refusals"])}) m GROUP BY key, part
    ) refusals
    WHERE ${contains(sql`subject`, query.q)} GROUP BY kind, subject`;
  return sortedPage(blocked, query.sort, "subject, kind", page);
}

export const blockedList = {
  name: "blocked",
  columns: BLOCKED_COLUMNS,
  querySchema: blockedQuerySchema,
  load: listBlocked,
};
