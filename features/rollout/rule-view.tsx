"use client";
import { FileOutput, Pencil, Trash2 } from "lucide-react";
import { useState } from "react";
import { isStricter } from "@/core/policy/stage";
import { TopCard, useFilters } from "@/features/analytics/client";
import { EventPanel, type EventRow, useEventColumns } from "@/features/events/client";
import { ExportDialog } from "@/features/export/client";
import {
  AdoptionNotice,
  ChangeDialog,
  EditorButton,
  HitActions,
  MatcherChips,
  type RuleRow,
  RuleStage,
  useRules,
  useSubmit,
} from "@/features/policies/client";
import { useRepos } from "@/features/repos/client";
import type { List } from "@/server/http";
import { useApi } from "@/ui/api";
import { Button } from "@/ui/button";
import { CARD, Card } from "@/ui/card";
import { TextLink } from "@/ui/cells";
import { Select } from "@/ui/form";
import { Page } from "@/ui/page";
import { EmptyState, LoadError, Skeleton } from "@/ui/states";
import type { Column } from "@/ui/table";
import { EvidenceStats, Verdict } from "./evidence-view";

export function RuleView({ ruleId }: { ruleId: string }) {
  const repos = useRepos().data?.rows;
  const { filters, query } = useFilters();
  // With no repository chosen, show the one in which the rule last matched.
  const hits = useApi<List<EventRow>>(
    "/events",
    { ...query, measure: "hits", key: ruleId, limit: 1 },
    { isLive: false, enabled: filters.repo === null },
  );
  const repoId =
    filters.repo ?? (hits.isPending ? undefined : (hits.data?.rows[0]?.repoId ?? repos?.[0]?.id));
  if (repoId !== undefined) return <RepoRule key={repoId} repoId={repoId} ruleId={ruleId} />;
  return (
    <Page title={ruleId} lead={"\u00A0"}>
      {repos?.length === 0 && <EmptyState title="No repository is connected" />}
    </Page>
  );
}

function RepoRule({ repoId, ruleId }: { repoId: number; ruleId: string }) {
  const { href, setFilters } = useFilters();
  const rules = useRules(repoId);
  const row = rules.data?.rows.find(({ rule }) => rule.id === ruleId);
  const repoChoice = (
    <Select
      aria-label="Repository"
      className="w-44"
      value={repoId}
      onChange={({ target }) => setFilters({ repo: Number(target.value) })}
    >
      {useRepos().data?.rows.map(({ id, label }) => (
        <option key={id} value={id}>
          {label}
        </option>
      ))}
    </Select>
  );
  if (row && rules.data) {
    return (
      <Page
        title={row.title}
        lead={row.why}
        actions={
          <>
            {repoChoice}
            <RuleActions repoId={repoId} version={rules.data.version} row={row} />
          </>
        }
      >
        <RuleDetails repoId={repoId} version={rules.data.version} row={row} />
      </Page>
    );
  }
  const back = (
    <TextLink href={href("/policy", { repo: repoId })} className="underline">
      See its policy
    </TextLink>
  );
  return (
    <Page title={ruleId} lead={"\u00A0"} actions={repoChoice}>
      <div className={CARD}>
        {rules.isError ? (
          <LoadError query={rules} />
        ) : rules.data ? (
          <EmptyState title="This repository has no such rule" action={back} />
        ) : (
          <Skeleton className="m-4 h-96" />
        )}
      </div>
    </Page>
  );
}

interface RuleProps {
  repoId: number;
  version: number;
  row: RuleRow;
}

function RuleActions({ repoId, version, row: { rule, isBuiltin } }: RuleProps) {
  const [dialog, setDialog] = useState<"export" | "removal">();
  const { canSubmit } = useSubmit();
  const close = () => setDialog(undefined);
  return (
    <>
      {canSubmit && !isBuiltin && (
        <Button onClick={() => setDialog("removal")}>
          <Trash2 /> Remove
        </Button>
      )}
      <EditorButton editor={{ from: rule, draft: rule, repoId }}>
        <Pencil /> Edit
      </EditorButton>
      <Button onClick={() => setDialog("export")}>
        <FileOutput /> Export
      </Button>
      {dialog === "export" && (
        <ExportDialog repoId={repoId} version={version} ruleId={rule.id} onClose={close} />
      )}
      {dialog === "removal" && (
        <ChangeDialog
          title={`Remove ${rule.id}`}
          description="Its past hits stay in the events."
          target={{ id: repoId, baseVersion: version }}
          change={{ kind: "remove", id: rule.id }}
          onClose={close}
        />
      )}
    </>
  );
}

function RuleDetails({ repoId, version, row }: RuleProps) {
  const { rule, evidence, instead, isBuiltin, nativeEntries } = row;
  const { time, call, person } = useEventColumns();
  const review: Column<EventRow> = {
    title: "Review",
    width: 240,
    isActions: true,
    cell: (event) => !event.isImported && <HitActions event={event} rule={rule.id} />,
  };
  const facts = {
    Matches: isBuiltin ? (
      <span>
        The built-in rule <code>{rule.id}</code> <MatcherChips matchers={rule} />
      </span>
    ) : (
      <MatcherChips matchers={rule} />
    ),
    Except: rule.except?.map((exception, index) => <MatcherChips key={index} matchers={exception} />),
    Rewrite:
      rule.rewrite &&
      Object.entries(rule.rewrite).map(([from, to]) => (
        <code key={from} className="rounded bg-raised px-1.5 py-0.5">
          {from} → {to || "(removed)"}
        </code>
      )),
    Instead: instead,
    "Native permissions":
      nativeEntries.length > 0 ? (
        <code className="leading-5">{nativeEntries.join(", ")}</code>
      ) : isStricter(rule.stage, "warn") ? (
        "None: one would stop calls that this rule lets through. Only the hook enforces it."
      ) : (
        "None. At ask and block it compiles to them where it can."
      ),
  };
  return (
    <>
      <AdoptionNotice repoId={repoId} version={version} />
      <div className="grid gap-3 lg:grid-cols-2">
        <Card title="Rollout" actions={<RuleStage target={{ id: repoId, baseVersion: version }} row={row} />}>
          <Verdict evidence={evidence} />
        </Card>
        <Card title="Definition">
          <dl className="grid grid-cols-[8rem_1fr] gap-x-4 gap-y-2 p-4">
            {Object.entries(facts).map(
              ([name, value]) =>
                value && (
                  <div key={name} className="contents">
                    <dt className="text-muted">{name}</dt>
                    <dd className="flex min-w-0 flex-wrap items-start gap-1 wrap-anywhere">{value}</dd>
                  </div>
                ),
            )}
          </dl>
        </Card>
      </div>
      {evidence && rule.stage !== "off" && <EvidenceStats evidence={evidence} />}
      <TopCard<EventRow>
        title="Latest hits"
        path="/events"
        params={{ measure: "hits", key: rule.id, repo: repoId }}
        limit={15}
        columns={[time, call, person, review]}
        rowKey={({ id }) => id}
        empty={{
          title: row.hasEverMatched ? "No hits in this range" : "It has never matched",
          hint: "Hits show here once a machine runs a version that has the rule.",
        }}
      />
      <EventPanel />
    </>
  );
}
