"use client";
import { parseAsStringLiteral, useQueryState } from "nuqs";
import { FilterBar, ListCard, type MeasureName, useFilters } from "@/features/analytics/client";
import { Cost, totalTokens, UsageCards } from "@/features/usage/client";
import { withParams } from "@/ui/api";
import { Badge } from "@/ui/badge";
import { CountLink, TextLink } from "@/ui/cells";
import { formatCompact, formatCount, formatDuration } from "@/ui/format";
import { Page } from "@/ui/page";
import { Unknown } from "@/ui/states";
import type { Column } from "@/ui/table";
import { Tabs } from "@/ui/tabs";
import { PersonLink } from "@/ui/person-link";
import { Time } from "@/ui/time";
import type { SessionRow } from "./session-rows";

/** A session's figures cover all of it, whatever the filters are, and so does this link. */
export function sessionEventsHref({ session, startedAt, lastAt }: SessionRow, measure: MeasureName): string {
  return withParams("/events", {
    session,
    measure,
    from: startedAt,
    to: new Date(Date.parse(lastAt) + 1).toISOString(),
  });
}

export function SessionsView() {
  const { href } = useFilters();
  const [tab, setTab] = useQueryState(
    "show",
    parseAsStringLiteral(["list", "cost"]).withDefault("list").withOptions({ history: "push" }),
  );
  const count = (
    title: string,
    measure: "calls" | "failures" | "blocked",
    className?: string,
  ): Column<SessionRow> => ({
    title,
    width: 72,
    isNumeric: true,
    cell: (row) => (
      <CountLink count={row[measure]} href={sessionEventsHref(row, measure)} className={className} />
    ),
  });
  const columns: Column<SessionRow>[] = [
    {
      title: "Session",
      onPhone: "lead",
      cell: ({ session, repo, branch, isActive }) => (
        <span className="flex items-center gap-2">
          <TextLink href={href(`/sessions/${encodeURIComponent(session)}`)} className="truncate">
            <span className="font-medium">{repo}</span> <code className="ml-1 text-muted">{branch}</code>
          </TextLink>
          {isActive && <Badge tone="good">Active</Badge>}
        </span>
      ),
    },
    {
      title: "Person",
      onPhone: "bare",
      width: 132,
      cell: (row) => <PersonLink {...row} />,
    },
    {
      title: "Started",
      onPhone: "bare",
      width: 84,
      cell: ({ startedAt }) => (
        <span className="text-muted">
          <Time at={startedAt} />
        </span>
      ),
    },
    { title: "Length", width: 84, isNumeric: true, cell: ({ durationMs }) => formatDuration(durationMs) },
    { title: "Turns", width: 64, isNumeric: true, cell: ({ turns }) => formatCount(turns) },
    count("Calls", "calls"),
    count("Failed", "failures", "text-failed"),
    count("Blocked", "blocked", "text-block"),
    {
      title: "Tokens",
      width: 80,
      isNumeric: true,
      cell: (row) => (totalTokens(row) ? formatCompact(totalTokens(row)) : <Unknown />),
    },
    { title: "Cost", onPhone: "beside", width: 92, isNumeric: true, cell: (row) => <Cost spend={row} /> },
  ];
  const tabs = (
    <Tabs
      label="Show"
      options={{ list: "Sessions", cost: "Tokens and cost" }}
      value={tab}
      onChange={(show) => void setTab(show)}
    />
  );
  return (
    <Page
      title="Sessions"
      lead="Each conversation with an agent, what it did and what it cost."
      actions={tabs}
    >
      <FilterBar />
      {tab === "cost" ? (
        <UsageCards />
      ) : (
        <ListCard
          title="Sessions"
          noun="session"
          path="/sessions"
          columns={columns}
          rowKey={({ id }) => String(id)}
          searchLabel="Branch or session id"
          hint="A session appears when Claude Code starts in a connected repository."
        />
      )}
    </Page>
  );
}
