import * as v from "valibot";
import { digest } from "@/core/claude-code";
import { filtersSchema, toSlice } from "@/features/analytics";
import { listRepoPolicies } from "@/features/backtest";
import { listDismissedKeys } from "./dismissals";
import { findAllowances } from "./find-allowances";
import { findBetterWays } from "./find-better-ways";
import { findFragileFiles } from "./find-fragile-files";
import { findRefusals } from "./find-refusals";
import { findRisks } from "./find-risks";
import { type Suggestion, SUGGESTION_KINDS } from "./types";

const FINDERS = [findRisks, findRefusals, findBetterWays, findFragileFiles, findAllowances];

export const suggestionsQuerySchema = v.object({
  ...filtersSchema.entries,
  dismissed: v.optional(v.picklist(["true", "false"]), "false"),
});

export async function listSuggestions({
  dismissed,
  ...filters
}: v.InferOutput<typeof suggestionsQuerySchema>): Promise<{ rows: Suggestion[] }> {
  const slice = await toSlice(filters);
  const repos = await listRepoPolicies(filters.repo);
  const findings = (await Promise.all(FINDERS.map((find) => find(slice, repos)))).flat();
  const rows = findings
    .sort(
      (a, b) =>
        SUGGESTION_KINDS.indexOf(a.kind) - SUGGESTION_KINDS.indexOf(b.kind) ||
        b.weight - a.weight ||
        a.repo.id - b.repo.id ||
        a.subject.localeCompare(b.subject),
    )
    .map(({ kind, repo, subject, title, evidence, events, draft }) => ({
      key: digest(kind, repo.key, subject),
      kind,
      repoId: repo.id,
      repo: repo.name,
      title,
      evidence,
      events: { repo: repo.id, ...events },
      draft,
    }));
  const dismissedKeys = await listDismissedKeys(rows.map(({ key }) => key));
  return { rows: rows.filter(({ key }) => dismissedKeys.has(key) === (dismissed === "true")) };
}
