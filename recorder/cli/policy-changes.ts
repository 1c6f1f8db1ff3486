import { hashPolicy, type Policy, type PolicyRule } from "@/core/policy";

/** A line for each rule that differs between two policies. */
export function describeChanges(before: Policy | undefined, after: Policy): string[] {
  const byId = (policy: Policy | undefined) => new Map(policy?.rules.map((rule) => [rule.id, rule]));
  const [old, current] = [byId(before), byId(after)];
  const rules = [...new Set([...old.keys(), ...current.keys()])].flatMap((id) => {
    const change = describeChange(old.get(id), current.get(id));
    return change ? [`  ${id}: ${change}`] : [];
  });
  const hashGates = (policy: Policy | undefined) =>
    hashPolicy({ format: 1, rules: [], gates: policy?.gates });
  return [
    ...rules,
    ...listNewAllowed(before, after).map((entry) => `  allow: added ${entry}`),
    ...listNewAllowed(after, before).map((entry) => `  allow: removed ${entry}`),
    ...(hashGates(before) === hashGates(after) ? [] : ["  gates: changed"]),
  ];
}

export function listNewAllowed(before: Policy | undefined, after: Policy | undefined): string[] {
  return (after?.allow ?? []).filter((entry) => !before?.allow?.includes(entry));
}

function describeChange(before: PolicyRule | undefined, after: PolicyRule | undefined): string {
  if (!after) return "removed";
  if (!before) return `added at ${after.stage}`;
  const hashRest = (rule: PolicyRule) => hashPolicy({ format: 1, rules: [{ ...rule, stage: "off" }] });
  return [
    before.stage !== after.stage && `${before.stage} → ${after.stage}`,
    hashRest(before) !== hashRest(after) && "changed",
  ]
    .filter(Boolean)
    .join(", ");
}
