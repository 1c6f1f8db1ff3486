"use client";
import { FilterBar, useFilters } from "@/features/analytics/client";
import { TopBlocked } from "@/features/blocked/client";
import { TopCommands } from "@/features/commands/client";
import { TopFiles } from "@/features/files/client";
import { LoginCommand } from "@/features/repos/client";
import { useApi } from "@/ui/api";
import { CARD, Card } from "@/ui/card";
import { Page } from "@/ui/page";
import { LoadError } from "@/ui/states";
import { AttentionCard } from "./attention-card";
import { FigureChart, Tiles } from "./figures";
import { FirstEvent } from "./first-event";
import type { Overview } from "./get-overview";

export function OverviewView({ hadEvents, needsLogin }: { hadEvents: boolean; needsLogin: boolean }) {
  const query = useApi<Overview>("/overview", useFilters().query);
  if (!(query.data?.hasEvents ?? hadEvents)) {
    return (
      <Page title="Welcome to Hookline" lead="Connect a repository to see what Claude Code does in it.">
        <FirstEvent />
      </Page>
    );
  }
  return (
    <Page title="Overview" lead="What your team’s agents ran, broke and were stopped from doing.">
      {needsLogin && (
        <Card title="Your sessions are not recorded yet">
          <div className="p-4">
            <LoginCommand />
          </div>
        </Card>
      )}
      <FilterBar />
      {query.isError ? (
        <div className={CARD}>
          <LoadError query={query} />
        </div>
      ) : (
        <>
          <Tiles overview={query.data} />
          <div className="grid gap-3 xl:grid-cols-3">
            <div className="grid min-w-0 gap-3 xl:col-span-2">
              <FigureChart
                title="Activity"
                figures={["calls"]}
                emptyText="No tool calls in this range."
                overview={query.data}
              />
              <FigureChart
                title="Guardrails"
                figures={["blocked", "warnings"]}
                emptyText="Nothing was warned of or blocked in this range. A rule at log does neither: promote it on the Policy page."
                overview={query.data}
              />
            </div>
            <AttentionCard />
          </div>
          <div className="grid gap-3 xl:grid-cols-3">
            <TopCommands />
            <TopFiles />
            <TopBlocked />
          </div>
        </>
      )}
    </Page>
  );
}
