import * as v from "valibot";
import type { Refuser } from "@/core/events/schema";
import {
  contains,
  countsToward,
  inSlice,
  keyOf,
  listEntries,
  measured,
  sortedPage,
  sortSchema,
  toSlice,
} from "@/features/analytics";
import { sql } from "@/server/database";
import type { List, Page } from "@/server/http";
import type { NextStep } from "./what-next";

/** The attempts credited to one rule, or those at one command, line of several commands, file or tool. */
export interface BlockedRow {
  rule: string | null;
  kind: "rule" | "command" | "line" | "read" | "write" | "tool";
  subject: string;
  attempts: number;
  refusedBy: Partial<Record<Refuser, number>>;
  /** What the agent did next, for the attempts where that is known. */
  next: Partial<Record<NextStep, number>>;
}

const querySchema = v.object({
  ...listEntries,
  sort: sortSchema("-attempts", ["subject", "attempts"]),
  /** By rule, attempts that no rule was behind are still listed by command. */
  by: v.optional(v.picklist(["rule", "command"]), "rule"),
});

async function listBlocked(query: v.InferOutput<typeof querySchema>, page: Page): Promise<List<BlockedRow>> {
  const slice = await toSlice(query);
  const measure = query.by === "rule" ? "refusals" : "refused-calls";
  const blocked = sql`
    SELECT CASE WHEN kind = 'rule' THEN subject END AS rule, kind, subject, attempts, "refusedBy", coalesce(next, '{}') AS next
    FROM (
      SELECT key, split_part(key, ':', 1) AS kind, substr(key, strpos(key, ':') + 1) AS subject, sum(count) AS attempts,
        json_object_agg(part, count ORDER BY count DESC, part) AS "refusedBy"
      FROM (SELECT key, part, sum(count) AS count FROM (${measured(slice, [measure])}) m GROUP BY 1, 2) parts GROUP BY key
    ) refusals LEFT JOIN (
      SELECT key, json_object_agg(step, count) AS next FROM (
        SELECT ${keyOf(measure)} COLLATE "C" AS key, step, count(*) FROM events JOIN next_steps ON event_id = id
        WHERE ${inSlice(slice, "at")} AND ${countsToward(measure)} GROUP BY 1, 2
      ) steps GROUP BY key
    ) followed USING (key)
    WHERE ${contains(sql`subject`, query.q)}`;
  return sortedPage(blocked, query.sort, "subject, kind", page);
}

export const blockedList = {
  name: "blocked",
  columns: ["rule", "kind", "subject", "attempts", "refusedBy", "next"] satisfies (keyof BlockedRow)[],
  querySchema,
  load: listBlocked,
};
