import { splitRange, type Step } from "@/core/time-range";
import { type Filters, measured, type Slice, sliceBefore, toSlice } from "@/features/analytics";
import { isBreakIn } from "@/features/files";
import type { Actor } from "@/server/auth";
import { db, type Sql, sql } from "@/server/database";

const MEASURES = ["calls", "failures", "warnings", "blocked"] as const;

export type Figure = (typeof MEASURES)[number] | "breaks";
export type Figures = Record<Figure, number>;

export interface Overview {
  /** Whether the server has any event at all, whatever the filters. */
  hasEvents: boolean;
  totals: Figures;
  /** The same figures for as long a time just before. */
  previous: Figures;
  step: Step;
  series: ({ from: string; to: string } & Figures)[];
}

interface Count {
  bar: number;
  measure: Figure;
  count: number;
}

export async function getOverview(filters: Filters): Promise<Overview> {
  const slice = await toSlice(filters);
  const { step, starts } = splitRange(slice);
  const before = sliceBefore(slice);
  const [counts, countsBefore, hasAny] = await Promise.all([
    countByBar(slice, starts),
    countByBar(before, [before.fromMs]),
    hasEvents(),
  ]);
  const series = starts.map((start, bar) => ({
    from: new Date(start).toISOString(),
    to: new Date(starts[bar + 1] ?? slice.toMs).toISOString(),
    ...sumFigures(counts.filter((count) => count.bar === bar)),
  }));
  return { hasEvents: hasAny, totals: sumFigures(counts), previous: sumFigures(countsBefore), step, series };
}

export async function hasEvents(): Promise<boolean> {
  return (await db().session.findFirst({ select: { id: true } })) !== null;
}

/** Recording is what a member was invited for. An admin may only run the server. */
export async function needsLogin({ id: personId, role }: Actor): Promise<boolean> {
  return role === "member" && (await db().token.count({ where: { personId, revokedAt: null } })) === 0;
}

function countByBar(slice: Slice, starts: number[]): Promise<Count[]> {
  const barOf = (time: Sql) =>
    sql`width_bucket(${time}, ${starts.map((start) => new Date(start))}::timestamptz[]) - 1`;
  return db().$queryRaw<Count[]>`
    SELECT ${barOf(sql`bucket`)} AS bar, measure, sum(count)::int AS count
    FROM (${measured(slice, [...MEASURES], { byQuarter: starts.length > 1 })}) m GROUP BY 1, 2
    UNION ALL
    SELECT ${barOf(sql`broke_at`)}, 'breaks', count(*)::int
    FROM episodes WHERE ${isBreakIn(slice)} GROUP BY 1`;
}

function sumFigures(counts: Count[]): Figures {
  const figures = { calls: 0, failures: 0, breaks: 0, warnings: 0, blocked: 0 };
  for (const { measure, count } of counts) figures[measure] += count;
  return figures;
}
