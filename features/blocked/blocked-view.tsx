"use client";
import { parseAsInteger, parseAsStringLiteral, useQueryStates } from "nuqs";
import { EDIT_TOOLS } from "@/core/events/schema";
import { FilterBar, ListCard, TopCard } from "@/features/analytics/client";
import {
  EventPanel,
  type EventRow,
  NEXT_LABELS,
  REFUSER_LABELS,
  useEventColumns,
} from "@/features/events/client";
import { type RowSeed, useRuleColumn } from "@/features/policies/client";
import { Page } from "@/ui/page";
import { Unknown } from "@/ui/states";
import type { Column } from "@/ui/table";
import { Tabs } from "@/ui/tabs";
import { HINT, rowKey, useGroupColumns } from "./group-columns";
import type { BlockedRow } from "./list-blocked";

const GROUPING = { by: parseAsStringLiteral(["rule", "command"]).withDefault("rule"), page: parseAsInteger };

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
