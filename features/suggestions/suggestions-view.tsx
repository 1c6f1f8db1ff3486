"use client";
import { parseAsStringLiteral, useQueryState } from "nuqs";
import { useState } from "react";
import { FilterBar, useFilters } from "@/features/analytics/client";
import { ChangeDialog, EditorButton, useSubmit } from "@/features/policies/client";
import { sendJson, useApi, useChange } from "@/ui/api";
import { Badge } from "@/ui/badge";
import { Button } from "@/ui/button";
import { CARD, Card } from "@/ui/card";
import { TextLink } from "@/ui/cells";
import { ErrorText } from "@/ui/form";
import { Page } from "@/ui/page";
import { EmptyState, LoadError, Skeleton } from "@/ui/states";
import { Tabs } from "@/ui/tabs";
import { type Suggestion, SUGGESTION_KINDS } from "./types";

const KINDS: Record<Suggestion["kind"], { title: string; note: string }> = {
  rule: { title: "Worth a rule", note: "Frequent and costly." },
  "better-way": { title: "A better way", note: "Frequent and fixable." },
  ask: { title: "Ask first", note: "Rare, and needs judgement." },
  allow: { title: "Safe to allow", note: "Read-only, and always approved." },
};

export function SuggestionsView() {
  const [tab, setTab] = useQueryState(
    "show",
    parseAsStringLiteral(["open", "dismissed"]).withDefault("open").withOptions({ history: "push" }),
  );
  const isDismissed = tab === "dismissed";
  // An inbox should hold still while it is read.
  const query = useApi<{ rows: Suggestion[] }>(
    "/suggestions",
    { ...useFilters().query, dismissed: isDismissed ? "true" : null },
    { isLive: false },
  );
  const rows = query.data?.rows;
  const tabs = (
    <Tabs
      label="Show"
      options={{ open: "Open", dismissed: "Dismissed" }}
      value={tab}
      onChange={(show) => void setTab(show)}
    />
  );
  return (
    <Page
      title="Suggestions"
      lead="Patterns in your team’s own events, each one click from a draft."
      actions={tabs}
    >
      <FilterBar />
      {(query.isError || !rows?.length) && (
        <div className={CARD}>
          {query.isError ? (
            <LoadError query={query} />
          ) : rows ? (
            <EmptyState title={isDismissed ? "Nothing is dismissed" : "No suggestions"}>
              {isDismissed
                ? "What you dismiss stays here, and can be brought back."
                : "They appear when something keeps happening: a risky or refused command, one that keeps failing, a file that keeps breaking, or a prompt that is always approved."}
            </EmptyState>
          ) : (
            <Skeleton className="m-4 h-64" />
          )}
        </div>
      )}
      {SUGGESTION_KINDS.map((kind) => {
        const own = rows?.filter((row) => row.kind === kind);
        if (!own?.length) return null;
        return (
          <Card key={kind} {...KINDS[kind]}>
            <ul className="divide-y">
              {own.map((suggestion) => (
                <Item key={suggestion.key} suggestion={suggestion} isDismissed={isDismissed} />
              ))}
            </ul>
          </Card>
        );
      })}
    </Page>
  );
}

/** Text in which backticks mark commands and paths. */
function Marked({ text }: { text: string }) {
  return text.split("`").map((part, index) =>
    index % 2 === 1 ? (
      <code key={index} className="rounded bg-raised px-1 py-0.5">
        {part}
      </code>
    ) : (
      part
    ),
  );
}

function Item({ suggestion, isDismissed }: { suggestion: Suggestion; isDismissed: boolean }) {
  const { key, repoId, repo, title, evidence, events, draft } = suggestion;
  const [{ href }, { canSubmit }] = [useFilters(), useSubmit()];
  const [isAllowing, setIsAllowing] = useState(false);
  const dismiss = useChange(() =>
    sendJson("POST", "/suggestions/dismissal", { key, isDismissed: !isDismissed }),
  );
  return (
    <li data-row className="flex flex-wrap items-center gap-2 px-4 py-3">
      <div className="min-w-0 flex-1 basis-72 wrap-anywhere">
        <h3 className="font-medium">
          <Marked text={title} />{" "}
          <span className="ml-1">
            <Badge>{repo}</Badge>
          </span>
        </h3>
        <p className="mt-0.5 text-muted">
          <Marked text={evidence} />{" "}
          <TextLink href={href("/events", events)} className="whitespace-nowrap text-ink underline">
            See the events
          </TextLink>
        </p>
        <ErrorText error={dismiss.error} />
      </div>
      {canSubmit && (
        <Button look="quiet" onClick={() => dismiss.mutate()}>
          {isDismissed ? "Bring back" : "Dismiss"}
        </Button>
      )}
      {draft.kind === "allow" ? (
        canSubmit && <Button onClick={() => setIsAllowing(true)}>Allow</Button>
      ) : (
        <EditorButton
          editor={{
            from: draft.kind === "replace" ? { ...draft.rule, stage: "off" } : undefined,
            draft: draft.rule,
            repoId,
            reason: evidence.replaceAll("`", ""),
          }}
        >
          Draft a rule
        </EditorButton>
      )}
      {isAllowing && draft.kind === "allow" && (
        <ChangeDialog
          title={`Allow ${draft.entry}`}
          description="Claude Code will stop prompting for it. Rules still apply."
          target={{ id: repoId }}
          change={draft}
          onClose={() => setIsAllowing(false)}
        />
      )}
    </li>
  );
}
