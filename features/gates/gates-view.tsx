"use client";
import { Plus } from "lucide-react";
import { FilterBar, ListCard, useFilters } from "@/features/analytics/client";
import { TRIGGER_LABELS } from "@/features/events/client";
import { ProposalsCard } from "@/features/policies/client";
import { useRepos } from "@/features/repos/client";
import { useApi } from "@/ui/api";
import { Badge, StageBadge } from "@/ui/badge";
import { CountLink, Duration, RankedName, shareOf } from "@/ui/cells";
import { formatCount, formatDuration, formatPercent } from "@/ui/format";
import { Page } from "@/ui/page";
import { Stat, Stats } from "@/ui/stat";
import { Unknown } from "@/ui/states";
import type { Column } from "@/ui/table";
import { useHere } from "@/ui/use-here";
import { GateEditorButton } from "./gate-editor-button";
import { GatePanel } from "./gate-panel";
import type { GateList, GateRow } from "./list-gates";
import { TurnOptions } from "./turn-options";

export function GatesView() {
  const { filters } = useFilters();
  const repos = useRepos().data?.rows;
  const repoId = filters.repo ?? (repos?.length === 1 ? repos[0]?.id : undefined);
  return (
    <Page
      title="Gates"
      lead="The checks that run as agents work: how often they fail, and the time that they add."
      actions={
        <GateEditorButton look="primary" disabled={!repos?.length}>
          <Plus /> Create gate
        </GateEditorButton>
      }
    >
      <FilterBar />
      <Totals />
      {repoId !== undefined && <ProposalsCard repoId={repoId} />}
      <ListCard
        title="Gates"
        noun="gate"
        path="/gates"
        columns={useColumns(repoId === undefined)}
        rowKey={(row) => `${row.repoId} ${row.gate}`}
        defaultSort="-totalMs"
        hint="A gate formats each edit, checks before a commit or the end of a turn, or briefs a new session. Create one from a recipe."
      />
      <p className="text-xs text-muted">
        A run with no verdict timed out or lacked its tool, which says nothing about the code.
      </p>
      {repoId !== undefined && <TurnOptions repoId={repoId} />}
      <GatePanel />
    </Page>
  );
}

function Totals() {
  const { query, href, eventsHref } = useFilters();
  const totals = useApi<GateList>("/gates", { ...query, limit: 1 }).data?.totals;
  return (
    <Stats>
      <Stat label="Runs" value={totals && formatCount(totals.runs)} note="" href={eventsHref("gate-runs")} />
      <Stat
        label="Failures"
        value={totals && formatCount(totals.failures)}
        note={totals?.runs ? `${formatPercent(totals.failures / totals.runs)} of runs` : ""}
        href={eventsHref("failed-gates")}
      />
      <Stat
        label="No verdict"
        value={totals && formatCount(totals.timeouts + totals.missing)}
        note={totals?.timeouts ? `${formatCount(totals.timeouts)} timed out` : ""}
        href={eventsHref("gate-faults")}
      />
      <Stat
        label="Time added"
        value={totals && formatDuration(totals.totalMs)}
        note={totals?.runs ? `${formatDuration(totals.totalMs / totals.runs)} a run` : ""}
        href={eventsHref("gate-runs")}
      />
      <Stat
        label="Slow gates"
        value={totals && formatCount(totals.isSlow)}
        note="By their median"
        href={href("/gates", { sort: "-isSlow" })}
      />
    </Stats>
  );
}

function useColumns(showsRepo: boolean): Column<GateRow>[] {
  const { eventsHref } = useFilters();
  const here = useHere();
  const figure = (
    title: string,
    sortKey: keyof GateRow | undefined,
    width: number,
    cell: Column<GateRow>["cell"],
  ) => ({
    title,
    sortKey,
    width,
    isNumeric: true,
    cell,
  });
  const count = (
    row: GateRow,
    value: number,
    measure: Parameters<typeof eventsHref>[0],
    className?: string,
  ) => (
    <CountLink
      count={value}
      href={eventsHref(measure, row.gate, { repo: row.repoId })}
      className={className}
    />
  );
  return [
    {
      title: "Gate",
      sortKey: "gate",
      cell: (row, rows) => (
        <RankedName
          text={row.gate}
          note={showsRepo ? row.repo : undefined}
          href={here({ gate: row.gate, of: row.repoId })}
          share={shareOf("totalMs", row, rows)}
          tone="accent"
        />
      ),
    },
    { title: "When", sortKey: "on", width: 152, cell: ({ on }) => (on ? TRIGGER_LABELS[on] : <Unknown />) },
    {
      title: "Stage",
      width: 100,
      cell: ({ stage }) => (stage ? <StageBadge stage={stage} /> : <Badge>Unpublished</Badge>),
    },
    figure("Runs", "runs", 64, (row) => count(row, row.runs, "gate-runs")),
    figure("Failures", "failures", 76, (row) => count(row, row.failures, "failed-gates", "text-failed")),
    figure("Failure rate", "failureRate", 88, ({ failureRate }) =>
      failureRate === null ? (
        <Unknown />
      ) : (
        <span className={failureRate ? "" : "text-muted"}>{formatPercent(failureRate)}</span>
      ),
    ),
    figure("No verdict", undefined, 80, (row) => count(row, row.timeouts + row.missing, "gate-faults")),
    figure("Median", "p50Ms", 116, ({ p50Ms, isSlow }) => (
      <span className="flex items-center justify-end gap-2">
        {isSlow && <Badge tone="warn">Slow</Badge>}
        <Duration ms={p50Ms} />
      </span>
    )),
    figure("Time added", "totalMs", 108, ({ totalMs }) => <Duration ms={totalMs} />),
  ];
}
