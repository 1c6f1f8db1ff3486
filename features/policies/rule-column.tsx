"use client";
import { Plus } from "lucide-react";
import Link from "next/link";
import { useFilters } from "@/features/analytics/client";
import { buttonClass } from "@/ui/button";
import type { Column } from "@/ui/table";
import { EditorButton } from "./editor-button";
import { ruleFrom, type RuleSeed } from "./rule-seed";
import { useSubmit } from "./use-submit";

export type RowSeed = RuleSeed | { kind: "rule"; subject: string; repoId?: number };

/** A column that makes a rule from each row, or opens the rule that the row stands for. Viewers get none. */
export function useRuleColumn<Row>(seedOf: (row: Row) => RowSeed): Column<Row>[] {
  if (!useSubmit().canSubmit) return [];
  return [{ title: "Rule", width: 128, isActions: true, cell: (row) => <RuleAction seed={seedOf(row)} /> }];
}

function RuleAction({ seed }: { seed: RowSeed }) {
  const { href } = useFilters();
  if (seed.kind === "rule") {
    // A commit or push that a gate refused is credited to `gate:ID`.
    const gate = /^gate:(.+)/.exec(seed.subject)?.[1];
    const repo = seed.repoId ? { repo: seed.repoId } : {};
    return (
      <Link
        prefetch={false}
        href={
          gate
            ? href("/gates", { ...repo, q: gate })
            : href(`/policy/${encodeURIComponent(seed.subject)}`, repo)
        }
        className={buttonClass({ look: "quiet", size: "small" })}
      >
        {gate ? "Open gate" : "Open rule"}
      </Link>
    );
  }
  return (
    <EditorButton
      look="quiet"
      size="small"
      className="align-middle"
      editor={{ draft: ruleFrom(seed), repoId: seed.repoId }}
    >
      <Plus /> Create rule
    </EditorButton>
  );
}
