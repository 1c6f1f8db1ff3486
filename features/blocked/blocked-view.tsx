"use client";
import { parseAsInteger, parseAsStringLiteral, useQueryStates } from "nuqs";
import { EDIT_TOOLS, REFUSERS } from "@/core/events/schema";
import { FilterBar, ListCard, TopCard, useFilters } from "@/features/analytics/client";
import {
  EventPanel,
  type EventRow,
  NEXT_LABELS,
  REFUSER_LABELS,
  useEventColumns,
} from "@/features/events/client";
import { type RowSeed, useRuleColumn } from "@/features/policies/client";
import type { Params } from "@/ui/api";
import { CountLink, RankedName, TextLink } from "@/ui/cells";
import { formatCount } from "@/ui/format";
import { Page } from "@/ui/page";
import { Unknown } from "@/ui/states";
import type { Column } from "@/ui/table";
import { Tabs } from "@/ui/tabs";
import type { BlockedRow } from "./list-blocked";
import type { NextStep } from "./what-next";

const HINT = "A call shows here when a rule, a native permission, another hook or the person refuses it.";
const KINDS = {
  rule: "rule",
  command: undefined,
  line: undefined,
  read: "read",
  write: "change",
  tool: "tool",
};
const GROUPING = { by: parseAsStringLiteral(["rule", "command"]).withDefault("rule"), page: parseAsInteger };
const rowKey = ({ kind, subject }: BlockedRow) => `${kind}:${subject}`;

function useGroupColumns(by: "rule" | "command") {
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
        note={KINDS[row.kind]}
        href={eventsOf(row)}
        share={row.attempts / Math.max(...rows.map(({ attempts }) => attempts))}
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

/** Of a line of several commands, nobody knows which one was objected to, so its pattern is left to the person. */
const seedOfGroup = ({ kind, subject }: BlockedRow) =>
  kind === "line" ? ({ kind: "command", subject: "" } as const) : { kind, subject };

function seedOfAttempt({ tool, target, families, repoId, refusedRule }: EventRow): RowSeed {
  if (refusedRule) return { kind: "rule", subject: refusedRule, repoId };
  if (families) return { kind: "command", subject: families.length === 1 ? families.join() : "", repoId };
  if (target && tool === "Read") return { kind: "read", subject: target, repoId };
  if (target && EDIT_TOOLS.some((name) => name === tool)) return { kind: "write", subject: target, repoId };
  return { kind: "tool", subject: tool ?? "", repoId };
}

const ATTEMPT_COLUMNS: Column<EventRow>[] = [
  { title: "Refused by", width: 140, cell: ({ refusedBy }) => refusedBy && REFUSER_LABELS[refusedBy] },
  { title: "Then", width: 140, cell: ({ next }) => (next ? NEXT_LABELS[next.step] : <Unknown />) },
];

export function BlockedView() {
  const [{ by }, setGrouping] = useQueryStates(GROUPING, { history: "push" });
  const { time, call, person } = useEventColumns();
  const groupColumns = [...useGroupColumns(by).whole, ...useRuleColumn(seedOfGroup)];
  const attemptColumns = [time, call, ...ATTEMPT_COLUMNS, person, ...useRuleColumn(seedOfAttempt)];
  const tabs = (
    <Tabs
      label="Group"
      options={{ rule: "By rule", command: "By command" }}
      value={by}
      onChange={(next) => void setGrouping({ by: next, page: null })}
    />
  );
  return (
    <Page
      title="Blocked attempts"
      lead="Calls that were not allowed to run, who refused them, and what the agent did next."
      actions={tabs}
    >
      <FilterBar />
      <ListCard
        key={by}
        title="Causes"
        noun="cause"
        emptyNoun="blocked attempt"
        path="/blocked"
        params={{ by }}
        columns={groupColumns}
        rowKey={rowKey}
        defaultSort="-attempts"
        hint={HINT}
      />
      <TopCard<EventRow>
        title="Latest attempts"
        path="/events"
        params={{ measure: "blocked" }}
        limit={10}
        columns={attemptColumns}
        rowKey={({ id }) => id}
        empty={{
          title: "Nothing was blocked",
          hint: "Move a rule to block on the Policy page when its warnings look right.",
        }}
      />
      <EventPanel />
    </Page>
  );
}

export function TopBlocked() {
  return (
    <TopCard
      title="Blocked attempts"
      path="/blocked"
      columns={useGroupColumns("rule").brief}
      rowKey={rowKey}
      empty={{ title: "Nothing was blocked", hint: HINT }}
    />
  );
}
