import type * as v from "valibot";
import { digest } from "@/core/claude-code";
import { groupBy } from "@/core/group-by";
import { toSlice } from "@/features/analytics";
import { listRepoPolicies } from "@/features/backtest";
import { listDismissedKeys } from "./dismissals";
import { LINE_FINDERS } from "./find-lines";
import type { suggestionsQuerySchema } from "./list-suggestions";
import type { SuggestedLine } from "./types";

/** CLAUDE.md is read in every session, so it has room for few lines, and short ones. */
const MAX_LINES = 10;
const MAX_LINE_LENGTH = 300;

/** Lines for each repository's CLAUDE.md, those that would have helped most often first. */
export async function listLines({
  dismissed,
  ...filters
}: v.InferOutput<typeof suggestionsQuerySchema>): Promise<{ rows: SuggestedLine[] }> {
  const [slice, repos] = [await toSlice(filters), await listRepoPolicies(filters.repo)];
  const lines = (await Promise.all(LINE_FINDERS.map((find) => find(slice, repos))))
    .flat()
    .sort((a, b) => a.repo.id - b.repo.id || b.weight - a.weight || a.subject.localeCompare(b.subject))
    .map(({ kind, repo, subject, line, evidence, events, brokenFile }) => ({
      key: digest("line", kind, repo.key, subject),
      kind,
      repoId: repo.id,
      repo: repo.name,
      line: line.replace(/[\s\p{C}]+/gu, " ").trim(),
      evidence,
      events: { repo: repo.id, ...events },
      brokenFile,
    }))
    .filter(({ line }) => line.length <= MAX_LINE_LENGTH);
  // A rule that was promoted in the range has hits at two stages.
  const distinct = [...groupBy(lines, ({ key }) => key).values()].flatMap(([first]) => first ?? []);
  const dismissedKeys = await listDismissedKeys();
  const listed = distinct.filter(({ key }) => dismissedKeys.has(key) === (dismissed === "true"));
  if (dismissed === "true") return { rows: listed };
  return {
    rows: [...groupBy(listed, ({ repoId }) => repoId).values()].flatMap((own) => own.slice(0, MAX_LINES)),
  };
}
