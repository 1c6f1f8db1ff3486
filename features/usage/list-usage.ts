import * as v from "valibot";
import { TOKEN_KINDS } from "@/core/events/schema";
import { groupBy } from "@/core/group-by";
import { splitRange, type Step } from "@/core/time-range";
import { listEntries, measured, readCounters, type Slice, toSlice } from "@/features/analytics";
import { listRepos } from "@/features/repos";
import { db, type Sql, sql } from "@/server/database";
import { type List, type Page, slice as pageOf } from "@/server/http";
import { loadPricing, modelName, type Spend } from "./prices";

export interface UsageRow extends Spend {
  /** The model, the repository, or the instant at which the day starts. */
  name: string;
  repoId?: number;
  /** The instant at which the day ends. */
  to?: string;
}

/** By day, a long range is cut into months or years, and a short one into hours. */
export type Usage = List<UsageRow> & { step?: Step };

const querySchema = v.object({
  ...v.omit(v.object(listEntries), ["q"]).entries,
  by: v.optional(v.picklist(["model", "repo", "day"]), "model"),
});

async function sumBy(group: Sql, slice: Slice, detail: Parameters<typeof measured>[2]) {
  const { periodOf, add } = await loadPricing();
  const rows = await db().$queryRaw<{ group: number; model: string; period: number; amount: string }[]>`
    SELECT ${group} AS "group", part AS model, ${periodOf(sql`bucket`)} AS period, sum(amount)::text AS amount
    FROM (${measured(slice, ["tokens"], detail)}) m GROUP BY 1, 2, 3`;
  const sums = rows.flatMap(({ amount, ...row }) => {
    const counters = readCounters(amount);
    const kinds = TOKEN_KINDS.map((kind, place) => ({ ...row, kind, tokens: Number(counters[place] ?? 0) }));
    return kinds.filter(({ tokens }) => tokens > 0);
  });
  return { sums, add };
}

const costliestFirst = (rows: UsageRow[]) =>
  rows.sort((a, b) => (b.costUsd ?? 0) - (a.costUsd ?? 0) || a.name.localeCompare(b.name));

async function listUsage(query: v.InferOutput<typeof querySchema>, page: Page): Promise<Usage> {
  const slice = await toSlice(query);
  if (query.by === "model") {
    const { sums, add } = await sumBy(sql`0::int`, slice, {});
    const rows = [...groupBy(sums, ({ model }) => modelName(model) || "unknown")].map(([name, own]) => ({
      name,
      ...add(own),
    }));
    return pageOf(costliestFirst(rows), page);
  }
  if (query.by === "repo") {
    const { sums, add } = await sumBy(sql`repo_id`, slice, { byRepo: true });
    const labels = new Map((await listRepos()).map(({ id, label }) => [id, label]));
    const rows = [...groupBy(sums, ({ group }) => group)].map(([repoId, own]) => ({
      name: labels.get(repoId) ?? "",
      repoId,
      ...add(own),
    }));
    return pageOf(costliestFirst(rows), page);
  }
  const { step, starts } = splitRange(slice);
  const dates = starts.map((start) => new Date(start));
  const { sums, add } = await sumBy(sql`width_bucket(bucket, ${dates}::timestamptz[]) - 1`, slice, {
    byQuarter: true,
  });
  const bars = groupBy(sums, ({ group }) => group);
  const rows = dates.map((from, bar) => ({
    name: from.toISOString(),
    to: new Date(starts[bar + 1] ?? slice.toMs).toISOString(),
    ...add(bars.get(bar) ?? []),
  }));
  return { ...pageOf(rows, page), step };
}

export const usageList = {
  name: "usage",
  columns: ["name", ...TOKEN_KINDS, "costUsd", "unpricedTokens"] satisfies (keyof UsageRow)[],
  querySchema,
  load: listUsage,
};
