"use client";
import { FileOutput, Plus } from "lucide-react";
import { useQueryState } from "nuqs";
import { useState } from "react";
import { FilterBar, useFilters } from "@/features/analytics/client";
import { InstallCommand, useRepos } from "@/features/repos/client";
import { useApi } from "@/ui/api";
import { Button } from "@/ui/button";
import { CARD, Card } from "@/ui/card";
import { Page } from "@/ui/page";
import { EmptyState, LoadError, Skeleton } from "@/ui/states";
import { useViewer } from "@/ui/viewer";
import { ExportDialog } from "./export-dialog";
import { HistoryCard } from "./history";
import type { RuleList } from "./list-rules";
import type { History } from "./list-versions";
import { NewRuleDialog } from "./new-rule-dialog";
import { RolloutNotice } from "./rollout-notice";
import { RuleItem } from "./rule-item";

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

function RepoPolicy({ repoId }: { repoId: number }) {
  const isAdmin = useViewer().role === "admin";
  const [markedRule] = useQueryState("rule");
  const [dialog, setDialog] = useState<"export" | "new-rule">();
  const rules = useApi<RuleList>(`/repos/${repoId}/rules`, useFilters().query);
  const history = useApi<History>(`/repos/${repoId}/versions`);
  const close = () => setDialog(undefined);
  const actions = (
    <>
      {isAdmin && (
        <Button disabled={!rules.data} onClick={() => setDialog("new-rule")}>
          <Plus /> Create rule
        </Button>
      )}
      <Button look="primary" disabled={!rules.data} onClick={() => setDialog("export")}>
        <FileOutput /> Export
      </Button>
    </>
  );
  // The team's own rules come first: they are the ones being worked on.
  const rows = rules.data?.rows.toSorted((a, b) => Number(a.isBuiltin) - Number(b.isBuiltin));
  return (
    <Page {...HEADING} actions={actions}>
      <FilterBar fixedRepoId={repoId} />
      {!rules.isError && <RolloutNotice history={history.data} />}
      <Card
        title="Rules"
        note={isAdmin ? "The strictest matching stage wins." : "Only an admin can change them."}
      >
        {rules.isError ? (
          <LoadError query={rules} />
        ) : (
          <ul className="divide-y">
            {rows?.map((row) => (
              <RuleItem key={row.rule.id} repoId={repoId} row={row} isMarked={row.rule.id === markedRule} />
            )) ?? (
              <li className="p-4">
                <Skeleton className="h-160" />
              </li>
            )}
          </ul>
        )}
      </Card>
      {rules.data && <HistoryCard repoId={repoId} query={history} />}
      {dialog === "export" && rules.data && (
        <ExportDialog repoId={repoId} version={rules.data.version} onClose={close} />
      )}
      {dialog === "new-rule" && (
        <NewRuleDialog seed={{ kind: "command", subject: "", repoId }} onClose={close} />
      )}
    </Page>
  );
}
