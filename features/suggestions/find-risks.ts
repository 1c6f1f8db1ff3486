import { BUILTINS } from "@/core/rules";
import type { RepoPolicy } from "@/features/backtest";
import { sql } from "@/server/database";
import { plural } from "@/ui/format";
import { countCalls } from "./count-calls";
import { type Finder, type Finding, isCovered, MIN_TIMES, sumCounts } from "./finding";

const listInactive = ({ policy }: RepoPolicy) =>
  BUILTINS.filter(({ id }) => !policy.rules.some((rule) => rule.id === id && rule.stage !== "off"));

/** Calls that a built-in rule would match, where that rule is off and no other covers them. */
export const findRisks: Finder = async (slice, repos) => {
  const exposed = repos.filter((repo) => listInactive(repo).length > 0);
  if (exposed.length === 0) return [];
  const ids = [...new Set(exposed.flatMap(listInactive).map(({ id }) => id))];
  const callsOf = await countCalls(
    slice,
    sql`builtins && ${ids}::text[] AND repo_id = ANY (${exposed.map(({ id }) => id)}::int[])`,
  );

  return exposed.flatMap((repo) =>
    listInactive(repo).flatMap(({ id, meta }): Finding[] => {
      const calls = callsOf.get(repo.id)?.filter(({ facts }) => facts?.builtins?.includes(id)) ?? [];
      const [all, uncovered] = [sumCounts(calls), sumCounts(calls.filter((call) => !isCovered(repo, call)))];
      if (uncovered < MIN_TIMES) return [];
      const listed = repo.policy.rules.find((rule) => rule.id === id);
      return [
        {
          kind: "rule",
          repo,
          subject: `builtin:${id}`,
          weight: uncovered,
          title: `Turn on “${meta.title}”`,
          evidence: `${plural(all, "call")} would have matched \`${id}\`, and no active rule covers ${uncovered === all ? "them" : `${uncovered} of them`}.`,
          events: { measure: "risks", key: id },
          draft: { kind: listed ? "replace" : "add", rule: { ...listed, id, stage: "log" } },
        },
      ];
    }),
  );
};
