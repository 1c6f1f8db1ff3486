import { BUILTIN_IDS, findBuiltin } from "../rules";
import type { Gate } from "./gate-schema";
import { readGate } from "./read-gate";
import { readRule } from "./read-policy";
import { POLICY_FORMAT, POLICY_LIMITS, type Policy, type PolicyRule } from "./schema";
import type { Stage } from "./stage";
import { suggestSpelling } from "./suggest";

export const PRESETS = ["observe", "strict"] as const;

export type Preset = (typeof PRESETS)[number];

/** Every built-in rule: at `log` to observe, or at its strict stage. */
export function presetPolicy(preset: Preset, server?: string): Policy {
  const rules = BUILTIN_IDS.map((id): PolicyRule => ({
    id,
    stage: preset === "observe" ? "log" : (findBuiltin(id)?.strictStage ?? "block"),
  }));
  return { format: POLICY_FORMAT, ...(server !== undefined && { server }), rules };
}

/** The policy with this rule added, or in place of the one with its id. Throws if the rule is not valid. */
export function withRule(policy: Policy, rule: PolicyRule): Policy {
  const valid = readRule(rule);
  if (typeof valid === "string") throw new Error(`Rule "${rule.id}" is not valid: ${valid}`);
  const index = policy.rules.findIndex(({ id }) => id === rule.id);
  if (index >= 0) return { ...policy, rules: policy.rules.with(index, valid) };
  if (policy.rules.length >= POLICY_LIMITS.rules) {
    throw new Error(`A policy holds at most ${POLICY_LIMITS.rules} rules. Remove one first.`);
  }
  return { ...policy, rules: [...policy.rules, valid] };
}

/** The policy with a rule at another stage. Adds a built-in that is not listed, and throws for any other id. */
export function withStage(policy: Policy, ruleId: string, stage: Stage): Policy {
  const rule = policy.rules.find(({ id }) => id === ruleId);
  if (rule || findBuiltin(ruleId)) return withRule(policy, { ...rule, id: ruleId, stage });
  const ids = [...[...policy.rules, ...(policy.gates ?? [])].map(({ id }) => id), ...BUILTIN_IDS];
  throw new Error(`There is no rule "${ruleId}".${suggestSpelling(ruleId, ids)}`);
}

/** The policy with this gate added, or in place of the one with its id. Throws if the gate is not valid. */
export function withGate(policy: Policy, gate: Gate): Policy {
  const valid = readGate(gate);
  if (typeof valid === "string") throw new Error(`Gate "${gate.id}" is not valid: ${valid}`);
  const { gates = [] } = policy;
  const index = gates.findIndex(({ id }) => id === gate.id);
  if (index >= 0) return { ...policy, gates: gates.with(index, valid) };
  if (gates.length >= POLICY_LIMITS.gates) {
    throw new Error(`A policy holds at most ${POLICY_LIMITS.gates} gates. Remove one first.`);
  }
  return { ...policy, gates: [...gates, valid] };
}
