import { describeRule, type PolicyRule, type RuleDescription, type Stage } from "@/core/policy";
import { BUILTINS } from "@/core/rules";
import { compilePermissions } from "@/core/settings";
import { allTime, type Filters, measured, toSlice } from "@/features/analytics";
import { type Evidence, listEvidence } from "@/features/rollout";
import { db } from "@/server/database";
import { getPublished } from "./latest-version";

export interface RuleRow extends RuleDescription {
  rule: PolicyRule;
  /** Calls that it matched within the filters, by the stage that it had then. */
  hits: Partial<Record<Stage | "imported", number>>;
  /** The native permission entries that it compiles to at its stage. */
  nativeEntries: string[];
  hasEverMatched: boolean;
  /** Absent for a built-in that the policy does not list. */
  evidence?: Evidence | undefined;
}

export interface RuleList {
  version: number;
  rows: RuleRow[];
  allow: string[];
  options: { summary: boolean; suggestions: boolean };
}

/** The published rules, then the built-ins that the policy leaves out, as `off`. */
export async function listRules(repoId: number, filters: Filters): Promise<RuleList> {
  const policy = await getPublished(repoId);
  const hits = await db().$queryRaw<{ key: string; part: Stage; count: number }[]>`
    SELECT key, part, sum(count)::int AS count FROM (${measured(await toSlice({ ...filters, repo: repoId }), ["hits"])}) m GROUP BY 1, 2`;
  const everMatched = await db().$queryRaw<{ key: string }[]>`
    SELECT DISTINCT key FROM (${measured(await allTime(repoId), ["hits"])}) m`;
  const evidence = await listEvidence(db(), repoId);
  const permissions = compilePermissions(policy);
  const unlisted = BUILTINS.filter(({ id }) => !policy.rules.some((rule) => rule.id === id));
  const rules = [...policy.rules, ...unlisted.map(({ id }): PolicyRule => ({ id, stage: "off" }))];
  const rows = rules.map((rule) => ({
    ...describeRule(rule),
    rule,
    evidence: evidence.find((each) => each.rule === rule.id),
    hasEverMatched: everMatched.some(({ key }) => key === rule.id),
    hits: Object.fromEntries(
      hits.filter(({ key }) => key === rule.id).map(({ part, count }) => [part, count]),
    ),
    nativeEntries: permissions.filter((permission) => permission.rule === rule.id).map(({ entry }) => entry),
  }));
  const { version, allow = [], summary = false, suggestions = false } = policy;
  return { version, rows, allow, options: { summary, suggestions } };
}
