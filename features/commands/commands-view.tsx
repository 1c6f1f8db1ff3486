"use client";
import { FilterBar, ListCard, TopCard, useFilters } from "@/features/analytics/client";
import { useRuleColumn } from "@/features/policies/client";
import { CountLink, Duration, RankedName } from "@/ui/cells";
import { formatPercent } from "@/ui/format";
import { Page } from "@/ui/page";
import type { Column } from "@/ui/table";
import type { CommandRow } from "./list-commands";

const HINT = "Commands appear here as Claude Code runs them.";
const rowKey = ({ command }: CommandRow) => command;

function useCountColumns(): Column<CommandRow>[] {
  const { eventsHref } = useFilters();
  return [
    {
      title: "Command",
      sortKey: "command",
      cell: ({ command, runs }, rows) => (
        <RankedName
          text={command}
          href={eventsHref("runs", command)}
          share={runs / Math.max(...rows.map((row) => row.runs))}
          tone="accent"
        />
      ),
    },
    {
      title: "Runs",
      sortKey: "runs",
      width: 76,
      isNumeric: true,
      cell: ({ command, runs }) => <CountLink count={runs} href={eventsHref("runs", command)} />,
    },
    {
      title: "Failures",
      sortKey: "failures",
      width: 84,
      isNumeric: true,
      cell: ({ command, failures }) => (
        <CountLink count={failures} href={eventsHref("failed-runs", command)} className="text-failed" />
      ),
    },
  ];
}

const timeColumn = (title: string, sortKey: "p50Ms" | "p95Ms" | "totalMs"): Column<CommandRow> => ({
  title,
  sortKey,
  width: 96,
  isNumeric: true,
  cell: (row) => <Duration ms={row[sortKey]} />,
});

export function CommandsView() {
  const columns: Column<CommandRow>[] = [
    ...useCountColumns(),
    {
      title: "Failure rate",
      sortKey: "failureRate",
      width: 104,
      isNumeric: true,
      cell: ({ failureRate }) => (
        <span className={failureRate ? "" : "text-muted"}>{formatPercent(failureRate)}</span>
      ),
    },
    timeColumn("Median", "p50Ms"),
    timeColumn("p95", "p95Ms"),
    timeColumn("Total time", "totalMs"),
    ...useRuleColumn(({ command }: CommandRow) => ({ kind: "command", subject: command })),
  ];
  return (
    <Page title="Commands" lead="What agents run most, how often it fails and how long it takes.">
      <FilterBar />
      <ListCard
        title="Command families"
        noun="command"
        path="/commands"
        columns={columns}
        rowKey={rowKey}
        defaultSort="-runs"
        hint={HINT}
      />
      <p className="text-xs text-muted">
        A line that runs several commands counts as a run of each. Its failure and its time count only where
        they are known to be that command’s.
      </p>
    </Page>
  );
}

export function TopCommands() {
  return (
    <TopCard
      title="Frequent commands"
      path="/commands"
      columns={useCountColumns()}
      rowKey={rowKey}
      empty={{ title: "No commands", hint: HINT }}
    />
  );
}
