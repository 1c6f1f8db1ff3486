import { tz } from "@date-fns/tz";
import { format, subDays } from "date-fns";
import * as v from "valibot";
import { blockedList } from "@/features/blocked";
import { fileList } from "@/features/files";
import type { NoticeContent } from "@/features/notifications";
import { getOverview } from "@/features/overview";
import { db } from "@/server/database";
import { formatChange, formatCount, plural } from "@/ui/format";

const TOP = { offset: 0, limit: 3 };

const FIGURES = [
  ["calls", "Tool calls"],
  ["failures", "Failures"],
  ["breaks", "Breaks"],
  ["warnings", "Warnings"],
  ["blocked", "Blocked attempts"],
] as const;

/** The dashboard's own figures for the Monday to Sunday that the digest before the one at `nextAt` is about. */
export async function summariseWeek(
  nextAt: Date,
  timeZone: string,
  repo: number | undefined,
): Promise<NoticeContent> {
  const daysBefore = (days: number) => format(subDays(nextAt, days, { in: tz(timeZone) }), "yyyy-MM-dd");
  const week = { from: daysBefore(14), to: daysBefore(8) };
  const query = { ...week, ...(repo && { repo: String(repo) }) };
  const zoned = { ...query, tz: timeZone };
  const { totals, previous } = await getOverview({ ...zoned, repo });
  const blocked = await blockedList.load(v.parse(blockedList.querySchema, zoned), TOP);
  const files = await fileList.load(v.parse(fileList.querySchema, zoned), TOP);
  const proposals = await db().proposal.count({ where: { repoId: repo } });

  const mostBlocked = blocked.rows.map(({ subject, attempts }) => ({ name: subject, count: attempts }));
  const mostBroken = files.rows
    .filter(({ breaks }) => breaks > 0)
    .map((file) => ({ name: `${file.repo}/${file.path}`, count: file.breaks }));
  const listOf = (label: string, top: { name: string; count: number }[]) =>
    top.length > 0 ? [`${label}: ${top.map(({ name, count }) => `${name} (${count})`).join(", ")}`] : [];
  return {
    lines: [
      `${week.from} to ${week.to}, against the week before`,
      ...FIGURES.map(
        ([name, label]) =>
          `${label}: ${formatCount(totals[name])} (${formatChange(totals[name], previous[name])})`,
      ),
      ...listOf("Most blocked", mostBlocked),
      ...listOf("Most broken", mostBroken),
      ...(proposals > 0 ? [`Waiting for an admin: ${plural(proposals, "proposal")}`] : []),
    ],
    path: `/?${new URLSearchParams(query).toString()}`,
    data: { ...week, totals, previous, mostBlocked, mostBroken, proposals },
  };
}
