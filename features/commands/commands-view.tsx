"use client";
import { parseAsInteger, parseAsString, parseAsStringLiteral, useQueryStates } from "nuqs";
import { FilterBar, ListCard } from "@/features/analytics/client";
import { useRuleColumn } from "@/features/policies/client";
import { useHere } from "@/ui/use-here";
import { Duration } from "@/ui/cells";
import { formatChange, formatCompact, formatCount, formatPercent, plural } from "@/ui/format";
import { Page } from "@/ui/page";
import type { Column } from "@/ui/table";
import { Tabs } from "@/ui/tabs";
import { KINDS, nameOf, type Row, useCountColumns } from "./count-columns";
import { FamilyPanel } from "./family-panel";

const TAB = {
  show: parseAsStringLiteral(["command", "tool", "server"]).withDefault("command"),
  sort: parseAsString,
  page: parseAsInteger,
};

const timeColumn = (title: string, sortKey: "p50Ms" | "p95Ms"): Column<Row> => ({
  title,
  sortKey,
  width: 76,
  isNumeric: true,
  cell: (row) => <Duration ms={row[sortKey]} />,
});

const DETAIL_COLUMNS: Column<Row>[] = [
  {
    title: "Failure rate",
    sortKey: "failureRate",
    width: 96,
    isNumeric: true,
    cell: ({ failureRate }) => (
      <span className={failureRate ? "" : "text-muted"}>{formatPercent(failureRate)}</span>
    ),
  },
  timeColumn("Median", "p50Ms"),
  timeColumn("p95", "p95Ms"),
  {
    title: "Total time",
    sortKey: "totalMs",
    width: 128,
    isNumeric: true,
    cell: ({ totalMs, timedRuns, runs }) => (
      <>
        <Duration ms={totalMs} />
        {timedRuns < runs && (
          <span
            title={`The median, p95 and total are of ${plural(timedRuns, "run")} out of ${formatCount(runs)}.`}
            className="block text-[11px] leading-3.5 text-muted"
          >
            {formatCompact(timedRuns)} of {formatCompact(runs)} timed
          </span>
        )}
      </>
    ),
  },
  {
    title: "People",
    sortKey: "people",
    width: 72,
    isNumeric: true,
    cell: ({ people }) => formatCount(people),
  },
  {
    title: "Trend",
    width: 80,
    isNumeric: true,
    cell: ({ runs, previousRuns }) => (
      <span className="text-muted" title={`${formatCount(previousRuns)} in the period before`}>
        {formatChange(runs, previousRuns)}
      </span>
    ),
  },
];

export function CommandsView() {
  const [{ show: kind }, setTab] = useQueryStates(TAB, { history: "push" });
  const here = useHere();
  const { title, noun, hint } = KINDS[kind];
  const columns = [
    ...useCountColumns(kind, (family) => here({ family })),
    ...DETAIL_COLUMNS,
    ...useRuleColumn((row: Row) =>
      kind === "server"
        ? { kind: "tool", subject: `mcp__${row.server}__`, isPrefix: true }
        : { kind, subject: nameOf(row) },
    ),
  ];
  const tabs = (
    <Tabs
      label="Show"
      options={{ command: "Commands", tool: "Tools", server: "MCP servers" }}
      value={kind}
      onChange={(show) => void setTab({ show, sort: null, page: null })}
    />
  );
  return (
    <Page
      title="Commands"
      lead="What agents run most, how often it fails and how long it takes."
      actions={tabs}
    >
      <FilterBar />
      <ListCard
        key={kind}
        title={title}
        noun={noun}
        path={`/${kind}s`}
        columns={columns}
        rowKey={nameOf}
        defaultSort="-runs"
        hint={hint}
      />
      <p className="text-xs text-muted">
        Trend compares runs with the period before. A line that runs several commands counts as a run of each;
        its failure counts only where it is known to be that command’s. Median, p95 and total time are of the
        timed runs: those that had a line to themselves and did not run in the background.
      </p>
      <FamilyPanel />
    </Page>
  );
}
