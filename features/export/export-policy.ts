import * as v from "valibot";
import { formatPolicy, type Policy } from "@/core/policy";
import { compileSettings, SETTINGS_SCOPES } from "@/core/settings";
import { getPublished } from "@/features/policies";
import { Refusal } from "@/server/errors";
import { queryText } from "@/server/http";

export const ruleQuerySchema = v.object({ rule: v.optional(queryText) });

export const scopeQuerySchema = v.object({
  ...ruleQuerySchema.entries,
  scope: v.optional(v.picklist(SETTINGS_SCOPES, `Expected one of ${SETTINGS_SCOPES.join(", ")}`), "project"),
});

export type RuleQuery = v.InferOutput<typeof ruleQuerySchema>;
export type ScopeQuery = v.InferOutput<typeof scopeQuerySchema>;

export const formatJson = (value: object): string => `${JSON.stringify(value, null, 2)}\n`;

const jsonFile = (text: string) =>
  new Response(text, { headers: { "content-type": "application/json; charset=utf-8" } });

/** A policy, or one rule of it. That is no published version, so it names none. */
export function selectRule(policy: Policy, ruleId: string | undefined): Policy {
  if (ruleId === undefined) return policy;
  const rules = policy.rules.filter(({ id }) => id === ruleId);
  if (rules.length === 0) throw new Refusal(404, `This policy has no rule "${ruleId}".`);
  return { format: policy.format, server: policy.server, rules };
}

/** With no rule, the same text that `hookline pull` writes to `policy.json`. */
export async function exportPolicy(repoId: number, { rule }: RuleQuery): Promise<Response> {
  return jsonFile(formatPolicy(selectRule(await getPublished(repoId), rule)));
}

export async function exportSettings(repoId: number, { rule, scope }: ScopeQuery): Promise<Response> {
  return jsonFile(formatJson(compileSettings(selectRule(await getPublished(repoId), rule), scope)));
}
