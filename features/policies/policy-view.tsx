"use client";
import { FileOutput, Plus } from "lucide-react";
import { parseAsStringLiteral, useQueryState } from "nuqs";
import { useState } from "react";
import { FilterBar, useFilters } from "@/features/analytics/client";
import { ExportDialog } from "@/features/export/client";
import { InstallCommand, useRepos } from "@/features/repos/client";

import { Button } from "@/ui/button";
import { CARD, Card } from "@/ui/card";
import { Page } from "@/ui/page";
import { EmptyState, LoadError, Skeleton } from "@/ui/states";
import { Tabs } from "@/ui/tabs";
import { AdoptionCard, AdoptionNotice } from "./adoption";
import { AllowedCard } from "./allowed-card";
import { EditorButton } from "./editor-button";
import { HistoryCard } from "./history";
import { ProposalsCard } from "./proposals-card";
import { RuleItem } from "./rule-item";
import { useRules } from "./use-rules";

const HEADING = { title: "Policy", lead: "Each rule earns its place: log, then warn, then block." };

export function PolicyView() {
  const repos = useRepos();
  const repoId = useFilters().filters.repo ?? repos.data?.rows[0]?.id;
  if (repoId !== undefined) return <RepoPolicy key={repoId} repoId={repoId} />;
  return (
    <Page {...HEADING}>
      {repos.isError && <LoadError query={repos} />}
      {repos.data && (
        <div className={CARD}>
          <EmptyState
            title="No repository is connected"
            action={
              <div className="max-w-2xl text-left">
                <InstallCommand />
              </div>
            }
          >
            Each repository has its own policy, which starts with every built-in rule at log.
          </EmptyState>
        </div>
      )}
    </Page>
  );
}

const TABS = { rules: "Rules", history: "History", adoption: "Adoption" };

function RepoPolicy({ repoId }: { repoId: number }) {
  const [tab, setTab] = useQueryState(
    "show",
    parseAsStringLiteral(["rules", "history", "adoption"])
      .withDefault("rules")
      .withOptions({ history: "push" }),
  );
  const [isExporting, setIsExporting] = useState(false);
  const rules = useRules(repoId);
  const version = rules.data?.version;
  const actions = (
    <>
      <EditorButton disabled={!rules.data} editor={{ repoId, draft: { id: "", stage: "log", command: "" } }}>
        <Plus /> Create rule
      </EditorButton>
      <Button look="primary" disabled={!rules.data} onClick={() => setIsExporting(true)}>
        <FileOutput /> Export
      </Button>
    </>
  );
  // The team's own rules come first: they are the ones being worked on.
  const rows = rules.data?.rows.toSorted((a, b) => Number(a.isBuiltin) - Number(b.isBuiltin));
  return (
    <Page {...HEADING} actions={actions}>
      <FilterBar fixedRepoId={repoId} />
      {!rules.isError && <AdoptionNotice repoId={repoId} version={version} />}
      <ProposalsCard repoId={repoId} />
      <Tabs label="Show" options={TABS} value={tab} onChange={(show) => void setTab(show)} />
      {tab === "history" && <HistoryCard repoId={repoId} />}
      {tab === "adoption" && <AdoptionCard repoId={repoId} />}
      {tab === "rules" && (
        <Card title="Rules" note="Hits are for the chosen range. Readiness counts all since the last change.">
          {rules.isError && <LoadError query={rules} />}
          {rules.isPending && <Skeleton className="m-4 h-160" />}
          <ul className="divide-y">
            {rows?.map((row) => (
              <RuleItem key={row.rule.id} target={{ id: repoId, baseVersion: version }} row={row} />
            ))}
          </ul>
        </Card>
      )}
      {tab === "rules" && rules.data && <AllowedCard target={{ id: repoId }} entries={rules.data.allow} />}
      {isExporting && version && (
        <ExportDialog repoId={repoId} version={version} onClose={() => setIsExporting(false)} />
      )}
    </Page>
  );
}
