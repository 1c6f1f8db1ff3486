"use client";
import { useRouter } from "next/navigation";
import { TOKEN_KINDS } from "@/core/events/schema";
import { CsvLink, useFilters } from "@/features/analytics/client";
import { useApi } from "@/ui/api";
import { Card } from "@/ui/card";
import { TextLink } from "@/ui/cells";
import { formatCompact, formatCount, formatDollars } from "@/ui/format";
import { EmptyState, LoadError } from "@/ui/states";
import { type Column, Table } from "@/ui/table";
import { TimeChart } from "@/ui/time-chart";
import { Cost, TOKEN_LABELS } from "./cost";
import type { Usage, UsageRow } from "./list-usage";

const SERIES = [{ key: "usd" as const, label: "Estimated cost", colour: "var(--accent-fill)" }];

const FIGURES: Column<UsageRow>[] = [
  ...TOKEN_KINDS.map((kind) => ({
    title: TOKEN_LABELS[kind],
    width: 116,
    isNumeric: true,
    cell: (row: UsageRow) => <span title={formatCount(row[kind])}>{formatCompact(row[kind])}</span>,
  })),
  {
    title: "Estimated cost",
    onPhone: "beside",
    width: 132,
    isNumeric: true,
    cell: (row) => <Cost spend={row} />,
  },
];

export function UsageCards() {
  return (
    <>
      <CostChart />
      <UsageTable by="model" heading="Model" />
      <UsageTable by="repo" heading="Repository" />
      <p className="text-xs text-muted">
        Tokens come from transcripts, once for each message. Cost is an estimate from the prices in Settings;
        a + means that some tokens have no price.
      </p>
    </>
  );
}

function CostChart() {
  const [router, { query: filters, eventsHref }] = [useRouter(), useFilters()];
  const params = { ...filters, by: "day" };
  const query = useApi<Usage>("/usage", { ...params, limit: 1000 });
  const points = query.data?.rows.map(({ name, to, costUsd }) => ({ from: name, to, usd: costUsd ?? 0 }));
  const isPartial = query.data?.rows.some(({ unpricedTokens }) => unpricedTokens > 0);
  const total =
    points &&
    `${formatDollars(points.reduce((sum, { usd }) => sum + usd, 0))}${isPartial ? ", and more for models with no price" : ""}`;
  return (
    <Card
      title="Estimated cost, in US dollars"
      note={total}
      actions={<CsvLink path="/usage" params={params} isReady={query.isSuccess} />}
    >
      <div className="h-56 p-1.5">
        {query.isError && <LoadError query={query} />}
        {points && !query.isError && (
          <TimeChart
            title="Estimated cost"
            series={SERIES}
            step={query.data?.step ?? "day"}
            points={points}
            formatValue={formatDollars}
            minStep={0.01}
            emptyText="No priced tokens in this range."
            onOpen={({ from, to }) => router.push(eventsHref("tokens", undefined, { from, to, days: null }))}
          />
        )}
      </div>
    </Card>
  );
}

function UsageTable({ by, heading }: { by: "model" | "repo"; heading: string }) {
  const { query: filters, eventsHref } = useFilters();
  const title = `By ${heading.toLowerCase()}`;
  const query = useApi<Usage>("/usage", { ...filters, by, limit: 1000 });
  const name: Column<UsageRow> = {
    title: heading,
    onPhone: "lead",
    cell: (row) => (
      <TextLink
        href={eventsHref("tokens", undefined, by === "repo" ? { repo: row.repoId } : { model: row.name })}
      >
        {row.name}
      </TextLink>
    ),
  };
  return (
    <Card
      title={title}
      actions={<CsvLink path="/usage" params={{ ...filters, by }} isReady={query.isSuccess} />}
    >
      <Table
        label={title}
        query={query}
        columns={[name, ...FIGURES]}
        rowKey={(row) => row.name}
        skeletonRows={3}
        empty={
          <EmptyState title="No tokens in this range">
            They are read from the transcript at the end of each turn.
          </EmptyState>
        }
      />
    </Card>
  );
}
