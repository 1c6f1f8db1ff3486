import * as v from "valibot";
import {
  isStricter,
  type Policy,
  POLICY_LIMITS,
  ruleSchema,
  STAGES,
  withRule,
  withStage,
} from "@/core/policy";
import { exceptionFields } from "@/core/policy/schema";
import { Refusal } from "@/server/errors";
import { applyGateChange, findGate, gateChangeSchema, gateIdOf, isGateChange } from "./gate-change";
import { mergeRule } from "./merge-rule";
import { orRefuse } from "./or-refuse";

const allowEntry = v.pipe(
  v.string(),
  v.maxLength(1000),
  v.regex(/^[\w-]+(?:\(.+\))?$/, "Expected an entry such as Bash(gh pr view *)"),
);

/** One edit to a policy, which an admin publishes or a member proposes. */
export const changeSchema = v.variant("kind", [
  v.object({ kind: v.literal("add"), rule: ruleSchema }),
  v.object({ kind: v.literal("replace"), rule: ruleSchema, from: v.optional(ruleSchema) }),
  v.object({ kind: v.literal("stage"), id: v.string(), stage: v.picklist(STAGES) }),
  v.object({ kind: v.literal("except"), id: v.string(), exceptions: v.array(exceptionFields) }),
  v.object({ kind: v.literal("remove"), id: v.string() }),
  v.object({ kind: v.picklist(["allow", "disallow"]), entry: allowEntry }),
  v.object({ kind: v.literal("switch"), option: v.picklist(["summary", "suggestions"]), isOn: v.boolean() }),
  ...gateChangeSchema.options,
]);

export type Change = v.InferOutput<typeof changeSchema>;

export const findRule = (policy: Policy, id: string) => policy.rules.find((rule) => rule.id === id);

/** Empty for a change that is not to a rule. */
const ruleIdOf = (change: Change): string =>
  "rule" in change ? change.rule.id : "id" in change ? change.id : "";

/** The rule or gate that a change is to, and how it stands in a policy. */
export function subjectOf(policy: Policy, change: Change): { name: string; state: object | undefined } {
  return isGateChange(change)
    ? { name: `gate ${gateIdOf(change)}`, state: findGate(policy, gateIdOf(change)) }
    : { name: ruleIdOf(change), state: findRule(policy, ruleIdOf(change)) };
}

/** The policy after a change, and what changed in a few words. */
export function applyChange(policy: Policy, change: Change): { policy: Policy; summary: string } {
  if ("entry" in change) return applyAllow(policy, change.entry, change.kind === "allow");
  if (isGateChange(change)) return applyGateChange(policy, change);
  if (change.kind === "switch") {
    return {
      policy: { ...policy, [change.option]: change.isOn || undefined },
      summary: `Turned ${change.isOn ? "on" : "off"} ${change.option} at the end of a turn`,
    };
  }
  const id = ruleIdOf(change);
  const before = findRule(policy, id);
  if (change.kind === "stage") {
    return {
      policy: orRefuse(404, () => withStage(policy, id, change.stage)),
      summary: `${id}: ${before?.stage ?? "off"} → ${change.stage}`,
    };
  }
  if (change.kind === "add" && before)
    throw new Refusal(409, `There is already a rule named ${id}. Choose another name.`);
  if (change.kind === "add" || change.kind === "replace") {
    const rule =
      change.kind === "replace" && change.from && before
        ? mergeRule(before, change.from, change.rule)
        : change.rule;
    const { stage } = rule;
    const summary = before
      ? `Edited ${id}${before.stage === stage ? "" : `: ${before.stage} → ${stage}`}`
      : `Added ${id} at ${stage}`;
    return { policy: orRefuse(400, () => withRule(policy, rule)), summary };
  }
  if (!before) throw new Refusal(404, `There is no rule "${id}".`);
  if (change.kind === "remove")
    return {
      policy: { ...policy, rules: policy.rules.filter((rule) => rule !== before) },
      summary: `Removed ${id}`,
    };
  const except = [
    ...new Map(
      [...(before.except ?? []), ...change.exceptions].map((each) => [JSON.stringify(each), each]),
    ).values(),
  ];
  return {
    policy: orRefuse(400, () => withRule(policy, { ...before, except })),
    summary: `Added an exception to ${id}`,
  };
}

function applyAllow(policy: Policy, entry: string, isAllowed: boolean) {
  const { allow = [] } = policy;
  const entries = isAllowed ? [...new Set([...allow, entry])] : allow.filter((each) => each !== entry);
  if (entries.length > POLICY_LIMITS.items)
    throw new Refusal(400, `A policy allows at most ${POLICY_LIMITS.items} entries.`);
  return {
    policy: { ...policy, allow: entries.length > 0 ? entries : undefined },
    summary: `${isAllowed ? "Allowed" : "No longer allows"} ${entry}`,
  };
}

/** Whether a rule now interferes more than it did. Starting to log is no promotion. */
export function isPromotion(before: Policy, after: Policy, id: string): boolean {
  const [from = "off", to = "off"] = [findRule(before, id)?.stage, findRule(after, id)?.stage];
  return isStricter(to, from) && to !== "log";
}
