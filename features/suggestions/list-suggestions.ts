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
import { isCovered } from "./finding";
import { type Suggestion, SUGGESTION_KINDS } from "./types";

/** An inbox is worked from the top, and the next ones appear as these are drafted or dismissed. */
const MAX_OF_A_KIND = 50;

const FINDERS = [findRisks, findRefusals, findBetterWays, findFragileFiles, findAllowances];

export const suggestionsQuerySchema = v.object({
  ...filtersSchema.entries,
  dismissed: v.optional(v.picklist(["true", "false"]), "false"),
});

export async function listSuggestions({
  dismissed,
  ...filters
}: v.InferOutput<typeof suggestionsQuerySchema>): Promise<{
  rows: Suggestion[];
  cutKinds: Suggestion["kind"][];
}> {
  const [slice, repos] = await Promise.all([toSlice(filters), listRepoPolicies(filters.repo)]);
  const [dismissedKeys, ...findings] = await Promise.all([
    listDismissedKeys(),
    ...FINDERS.map((find) => find(slice, repos)),
  ]);
  const ranked = findings
    .flat()
    .sort((a, b) => b.weight - a.weight || a.repo.id - b.repo.id || (a.subject < b.subject ? -1 : 1));
  const cutKinds: Suggestion["kind"][] = [];
  const rows = SUGGESTION_KINDS.flatMap((wanted) => {
    const shown: Suggestion[] = [];
    for (const { kind, repo, subject, call, title, evidence, events, brokenFile, draft } of ranked) {
      if (kind !== wanted) continue;
      const key = digest(kind, repo.key, subject);
      if (dismissedKeys.has(key) !== (dismissed === "true") || (call && isCovered(repo, call))) continue;
      if (shown.length === MAX_OF_A_KIND && dismissed === "false") {
        cutKinds.push(kind);
        break;
      }
      shown.push({
        key,
        kind,
        repoId: repo.id,
        repo: repo.name,
        title,
        evidence,
        events: { repo: repo.id, ...events },
        brokenFile,
        draft,
      });
    }
    return shown;
  });
  return { rows, cutKinds };
}
