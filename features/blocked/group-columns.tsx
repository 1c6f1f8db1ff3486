import { REFUSERS } from "@/core/events/schema";
import { useFilters } from "@/features/analytics/client";
import { REFUSER_LABELS } from "@/features/events/client";
import type { Params } from "@/ui/api";
import { CountLink, RankedName, shareOf, TextLink } from "@/ui/cells";
import { formatCount } from "@/ui/format";
import type { Column } from "@/ui/table";
import type { BlockedRow } from "./list-blocked";
import type { NextStep } from "./what-next";

export const HINT =
  "A call shows here when a rule, a native permission, another hook or the person refuses it.";
const KINDS = {
  rule: "rule",
  command: undefined,
  line: undefined,
  read: "read",
  write: "change",
  tool: "tool",
};
export const rowKey = ({ kind, subject }: BlockedRow) => `${kind}:${subject}`;

export function useGroupColumns(by: "rule" | "command") {
  const { eventsHref } = useFilters();
  const eventsOf = (row: BlockedRow, params?: Params) =>
    eventsHref(by === "rule" ? "refusals" : "refused-calls", rowKey(row), params);
  const nextColumn = (next: NextStep, title: string, className?: string): Column<BlockedRow> => ({
    title,
    width: 108,
    isNumeric: true,
    cell: (row) => (
      <CountLink count={row.next[next] ?? 0} href={eventsOf(row, { next })} className={className} />
    ),
  });
  const subject: Column<BlockedRow> = {
    title: by === "rule" ? "Rule or call" : "Call",
    sortKey: "subject",
    cell: (row, rows) => (
      <RankedName
        text={row.subject}
        isPath={row.kind === "read" || row.kind === "write"}
        note={KINDS[row.kind]}
        href={eventsOf(row)}
        share={shareOf("attempts", row, rows)}
        tone="block"
      />
    ),
  };
  const attempts: Column<BlockedRow> = {
    title: "Attempts",
    sortKey: "attempts",
    width: 92,
    isNumeric: true,
    cell: (row) => <CountLink count={row.attempts} href={eventsOf(row)} />,
  };
  const refusedBy: Column<BlockedRow> = {
    title: "Refused by",
    width: 220,
    cell: (row) => (
      <span className="flex flex-wrap gap-x-3 py-1">
        {REFUSERS.filter((part) => row.refusedBy[part]).map((part) => (
          <TextLink key={part} href={eventsOf(row, { part })} className="min-h-6 content-center">
            {REFUSER_LABELS[part]}{" "}
            <span className="text-muted tabular-nums">{formatCount(row.refusedBy[part] ?? 0)}</span>
          </TextLink>
        ))}
      </span>
    ),
  };
  const whatNext = [
    nextColumn("gave-up", "Gave up"),
    nextColumn("suggested-way", "Took the advice"),
    nextColumn("other-way", "Another way", "text-failed"),
  ];
  return { brief: [subject, attempts], whole: [subject, attempts, refusedBy, ...whatNext] };
}
