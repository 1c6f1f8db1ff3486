"use client";
import { parseAsStringLiteral, useQueryState } from "nuqs";
import { useState } from "react";
import { groupBy } from "@/core/group-by";
import { FilterBar, useFilters } from "@/features/analytics/client";
import { ChangeDialog, EditorButton, useSubmit } from "@/features/policies/client";
import { SetupLink } from "@/features/repos/client";
import { useApi } from "@/ui/api";
import { Badge } from "@/ui/badge";
import { Button } from "@/ui/button";
import { CARD, Card } from "@/ui/card";
import { Page } from "@/ui/page";
import { EmptyState, LoadError, Skeleton } from "@/ui/states";
import { Tabs } from "@/ui/tabs";
import { LineCards } from "./line-cards";
import { Marked, SuggestionItem } from "./suggestion-item";
import { type SuggestedLine, type Suggestion, SUGGESTION_KINDS } from "./types";

const KINDS: Record<Suggestion["kind"], { title: string; note: string }> = {
  rule: { title: "Worth a rule", note: "Frequent and costly." },
  "better-way": { title: "A better way", note: "Frequent and fixable." },
  ask: { title: "Ask first", note: "Rare, and needs judgement." },
  allow: { title: "Safe to allow", note: "Read-only, and always approved." },
};

const HINTS = {
  open: "They appear when something keeps happening: a risky or refused command, one that keeps failing, a file that keeps breaking, or a prompt that is always approved.",
  lines:
    "They appear when agents keep meeting the same rule, starting the wrong command, breaking one file or failing one gate.",
  dismissed: "What you dismiss stays here, and can be brought back.",
};

export function SuggestionsView() {
  const [tab, setTab] = useQueryState(
    "show",
    parseAsStringLiteral(["open", "lines", "dismissed"]).withDefault("open").withOptions({ history: "push" }),
  );
  const isDismissed = tab === "dismissed";
  const params = { ...useFilters().query, dismissed: isDismissed ? "true" : null };
  // An inbox should hold still while it is read.
  const drafts = useApi<{ rows: Suggestion[]; cutKinds: string[] }>("/suggestions", params, {
    isLive: false,
    enabled: tab !== "lines",
  });
  const lines = useApi<{ rows: SuggestedLine[] }>("/suggestions/lines", params, {
    isLive: false,
    enabled: tab !== "open",
  });
  const shown = { open: [drafts], lines: [lines], dismissed: [drafts, lines] }[tab];
  const failed = shown.find(({ isError }) => isError);
  const rows = tab === "lines" ? [] : drafts.data?.rows;
  const tabs = (
    <Tabs
      label="Show"
      options={{ open: "Rules", lines: "CLAUDE.md", dismissed: "Dismissed" }}
      value={tab}
      onChange={(show) => void setTab(show)}
    />
  );
  return (
    <Page
      title="Suggestions"
      lead={
        tab === "lines"
          ? "Lines that would have spared agents a repeated warning or failure. Read them before you commit."
          : "Patterns in your team’s own events, each one click from a draft."
      }
      actions={tabs}
    >
      <FilterBar />
      {(failed ?? shown.every(({ data }) => !data?.rows.length)) && (
        <div className={CARD}>
          {failed ? (
            <LoadError query={failed} />
          ) : shown.every(({ data }) => data) ? (
            <EmptyState
              title={isDismissed ? "Nothing is dismissed" : "No suggestions"}
              action={<SetupLink />}
            >
              {HINTS[tab]}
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
              {[...groupBy(own, ({ title }) => title)].map(([title, alike]) => (
                <Alike key={title} title={title} suggestions={alike} isDismissed={isDismissed} />
              ))}
            </ul>
            {drafts.data?.cutKinds.includes(kind) && (
              <p className="border-t px-4 py-3 text-muted">
                These are the top {own.length}. Choose a repository, or draft or dismiss some, to see the
                rest.
              </p>
            )}
          </Card>
        );
      })}
      {tab !== "open" && <LineCards rows={lines.data?.rows ?? []} isDismissed={isDismissed} />}
    </Page>
  );
}

interface AlikeProps {
  title: string;
  suggestions: Suggestion[];
  isDismissed: boolean;
}

/** What is suggested for several repositories is said once, with a row for each. */
function Alike({ title, suggestions, isDismissed }: AlikeProps) {
  const isNested = suggestions.length > 1;
  const items = suggestions.map((suggestion) => (
    <Item key={suggestion.key} suggestion={suggestion} isNested={isNested} isDismissed={isDismissed} />
  ));
  if (!isNested) return items;
  return (
    <li className="py-3">
      <h3 className="px-4 font-medium wrap-anywhere">
        <Marked text={title} />{" "}
        <span className="ml-1 font-normal whitespace-nowrap text-muted">
          in {suggestions.length} repositories
        </span>
      </h3>
      <ul className="mt-2 ml-4 border-l-2">{items}</ul>
    </li>
  );
}

interface ItemProps {
  suggestion: Suggestion;
  isNested: boolean;
  isDismissed: boolean;
}

function Item({ suggestion, isNested, isDismissed }: ItemProps) {
  const { repoId, repo, title, evidence, draft } = suggestion;
  const { canSubmit } = useSubmit();
  const [isAllowing, setIsAllowing] = useState(false);
  const heading = isNested ? (
    repo
  ) : (
    <>
      <Marked text={title} />{" "}
      <span className="ml-1">
        <Badge>{repo}</Badge>
      </span>
    </>
  );
  return (
    <SuggestionItem heading={heading} suggestion={suggestion} isNested={isNested} isDismissed={isDismissed}>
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
    </SuggestionItem>
  );
}
