import { type Gate, hashPolicy, type Policy, type PolicyRule, stageOfGate } from "@/core/policy";

/** A rule or a gate, as far as a change to it is told. */
interface Item {
  stage: string;
  /** The hash of all else. */
  rest: string;
}

/** A line for each rule, gate and setting that differs between two policies. */
export function describeChanges(before: Policy | undefined, after: Policy): string[] {
  const [old, current] = [listItems(before), listItems(after)];
  const items = [...new Set([...old.keys(), ...current.keys()])].flatMap((name) => {
    const change = describeChange(old.get(name), current.get(name));
    return change ? [`  ${name}: ${change}`] : [];
  });
  const switched = (["summary", "suggestions"] as const).filter((name) => !before?.[name] !== !after[name]);
  return [
    ...items,
    ...listNewAllowed(before, after).map((entry) => `  allow: added ${entry}`),
    ...listNewAllowed(after, before).map((entry) => `  allow: removed ${entry}`),
    ...switched.map((name) => `  ${name}: ${after[name] ? "on" : "off"}`),
  ];
}

export function listNewAllowed(before: Policy | undefined, after: Policy | undefined): string[] {
  return (after?.allow ?? []).filter((entry) => !before?.allow?.includes(entry));
}

function listItems(policy: Policy | undefined): Map<string, Item> {
  const hash = (rules: PolicyRule[], gates: Gate[]) => hashPolicy({ format: 1, rules, gates });
  const items = new Map<string, Item>();
  for (const rule of policy?.rules ?? [])
    items.set(rule.id, { stage: rule.stage, rest: hash([{ ...rule, stage: "off" }], []) });
  for (const gate of policy?.gates ?? [])
    items.set(`gate ${gate.id}`, { stage: stageOfGate(gate), rest: hash([], [{ ...gate, stage: "off" }]) });
  return items;
}

function describeChange(before: Item | undefined, after: Item | undefined): string {
  if (!after) return "removed";
  if (!before) return `added at ${after.stage}`;
  return [
    before.stage !== after.stage && `${before.stage} → ${after.stage}`,
    before.rest !== after.rest && "changed",
  ]
    .filter(Boolean)
    .join(", ");
}
