import { describeRule, type PolicyRule, type RuleDescription, type Stage } from "@/core/policy";
import { BUILTINS } from "@/core/rules";
import { compilePermissions } from "@/core/settings";
import { type Filters, measured, toSlice } from "@/features/analytics";
import { db } from "@/server/database";
import { getPublished } from "./latest-version";

export interface RuleRow extends RuleDescription {
  rule: PolicyRule;
  /** Calls that it matched within the filters, by the stage that it had then. */
  hits: Partial<Record<Stage, number>>;
  /** The native permission entries that it compiles to at its stage. */
  nativeEntries: string[];
}

export interface RuleList {
  version: number;
  rows: RuleRow[];
}

/** The published rules, then the built-ins that the policy leaves out, as `off`. */
export async function listRules(repoId: number, filters: Filters): Promise<RuleList> {
  const policy = await getPublished(repoId);
  const hits = await db().$queryRaw<{ key: string; part: Stage; count: number }[]>`
    SELECT key, part, sum(count)::int AS count FROM (${measured(toSlice({ ...filters, repo: repoId }), ["hits"])}) m GROUP BY 1, 2`;
  const permissions = compilePermissions(policy);
  const unlisted = BUILTINS.filter(({ id }) => !policy.rules.some((rule) => rule.id === id));
  const rules = [...policy.rules, ...unlisted.map(({ id }): PolicyRule => ({ id, stage: "off" }))];
  const rows = rules.map((rule) => ({
    ...describeRule(rule),
    rule,
    hits: Object.fromEntries(
      hits.filter(({ key }) => key === rule.id).map(({ part, count }) => [part, count]),
    ),
    nativeEntries: permissions.filter((permission) => permission.rule === rule.id).map(({ entry }) => entry),
  }));
  return { version: policy.version, rows };
}
