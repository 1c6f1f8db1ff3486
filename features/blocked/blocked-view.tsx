"use client";
import { EDIT_TOOLS, REFUSERS } from "@/core/events/schema";
import { FilterBar, ListCard, TopCard, useFilters } from "@/features/analytics/client";
import { EventPanel, type EventRow, REFUSER_LABELS, useEventColumns } from "@/features/events/client";
import { type RuleSeed, useRuleColumn } from "@/features/policies/client";
import { CountLink, RankedName, TextLink } from "@/ui/cells";
import { formatCount } from "@/ui/format";
import { Page } from "@/ui/page";
import type { Column } from "@/ui/table";
import type { BlockedRow } from "./list-blocked";

const HINT = "A call shows here when a rule, a native permission, another hook or the person refuses it.";
const KINDS = { rule: "Rule", command: "Command", read: "File read", write: "File change", tool: "Tool" };
const rowKey = ({ kind, subject }: BlockedRow) => `${kind}:${subject}`;

function useGroupColumns() {
  const { eventsHref } = useFilters();
  return {
    subject: {
      title: "Rule or call",
      sortKey: "subject",
      cell: (row, rows) => (
        <RankedName
          text={row.subject}
          href={eventsHref("refusals", rowKey(row))}
          share={row.attempts / Math.max(...rows.map(({ attempts }) => attempts))}
          tone="block"
        />
      ),
    },
    kind: {
      title: "Kind",
      width: 104,
      cell: ({ kind }) => <span className="text-muted">{KINDS[kind]}</span>,
    },
    refusedBy: {
      title: "Refused by", width: 260,
      cell: (row) =>
        REFUSERS.filter((part) => row.refusedBy[part]).map((part) => (
          <TextLink key={part} href={eventsHref("refusals", rowKey(row), { part })} className="mr-3">
            {REFUSER_LABELS[part]}{" "}
            <span className="text-muted tabular-nums">{formatCount(row.refusedBy[part] ?? 0)}</span>
          </TextLink>
        )),
    },
    attempts: {
      title: "Attempts",
      sortKey: "attempts",
      width: 92,
      isNumeric: true,
      cell: (row) => <CountLink count={row.attempts} href={eventsHref("refusals", rowKey(row))} />,
    },
  } satisfies Record<string, Column<BlockedRow>>;
}

function seedOfAttempt({ tool, target, families, repoId }: EventRow): RuleSeed {
  if (families?.[0]) return { kind: "command", subject: families[0], repoId };
  if (target && tool === "Read") return { kind: "read", subject: target, repoId };
  if (target && EDIT_TOOLS.some((name) => name === tool)) return { kind: "write", subject: target, repoId };
  return { kind: "tool", subject: tool ?? "", repoId };
}

export function BlockedView() {
  const { subject, kind, refusedBy, attempts } = useGroupColumns();
  const { time, call, repo, person } = useEventColumns();
  const groupAction = useRuleColumn((row: BlockedRow) => row);
  const attemptAction = useRuleColumn(seedOfAttempt);
  const refuser: Column<EventRow> = {
    title: "Refused by",
    width: 144,
    cell: (row) => row.refusedBy && REFUSER_LABELS[row.refusedBy],
  };
  return (
    <Page title="Blocked attempts" lead="Calls that were not allowed to run, and who refused them.">
      <FilterBar />
      <ListCard
        title="By cause"
        noun="cause" emptyNoun="blocked attempt"
        path="/blocked"
        columns={[subject, attempts, refusedBy, kind, ...groupAction]}
        rowKey={rowKey}
        defaultSort="-attempts"
        hint={HINT}
      />
      <TopCard<EventRow>
        title="Latest attempts"
        path="/events"
        params={{ measure: "blocked" }}
        limit={10}
        columns={[time, call, refuser, repo, person, ...attemptAction]}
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
  const { subject, attempts } = useGroupColumns();
  return (
    <TopCard
      title="Blocked attempts"
      path="/blocked"
      columns={[subject, attempts]}
      rowKey={rowKey}
      empty={{ title: "Nothing was blocked", hint: HINT }}
    />
  );
}
