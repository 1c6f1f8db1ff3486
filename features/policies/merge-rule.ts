import { isDeepStrictEqual as isSame } from "node:util";
import { type Gate, gateSchema, type PolicyRule, stageOfGate } from "@/core/policy";
import { Refusal } from "@/server/errors";

const RULE_FIELDS = ["stage", "command", "read", "write", "tool", "message", "instead", "rewrite"] as const;
const GATE_FIELDS = Object.keys(gateSchema.entries) as (keyof Gate)[];

/**
 * Makes the edit that turned `from` into `to` on one that may differ from both, as it does in another
 * repository or after someone else's change. What the edit did not touch is kept.
 */
function mergeFields<Item extends { id: string }>(
  [current, from, to]: [Item, Item, Item],
  fields: readonly (keyof Item & string)[],
): Item {
  // One pattern means the same as a list of one.
  const agree = (a: Item, b: Item, field: keyof Item) => isSame([a[field]].flat(), [b[field]].flat());
  const edited = fields.filter((field) => !agree(from, to, field));
  const clash = edited.find((field) => !agree(current, from, field) && !agree(current, to, field));
  if (clash) {
    const now = JSON.stringify(current[clash]) ?? "not set";
    throw new Refusal(
      409,
      `The ${clash} of ${current.id} is ${now}, which is not what you edited. Open it there and change it again.`,
    );
  }
  return { ...current, ...Object.fromEntries(edited.map((field) => [field, to[field]])) };
}

export function mergeGate(current: Gate, from: Gate, to: Gate): Gate {
  const staged = (gate: Gate): Gate => ({ ...gate, stage: stageOfGate(gate) });
  const merged = mergeFields([staged(current), staged(from), staged(to)], GATE_FIELDS);
  return merged.stage === stageOfGate(current) ? { ...merged, stage: current.stage } : merged;
}

export function mergeRule(current: PolicyRule, from: PolicyRule, to: PolicyRule): PolicyRule {
  const holds = (rule: PolicyRule, exception: object) => rule.except?.some((each) => isSame(each, exception));
  const except = [
    ...(current.except ?? []).filter((each) => !holds(from, each) || holds(to, each)),
    ...(to.except ?? []).filter((each) => !holds(from, each) && !holds(current, each)),
  ];
  return {
    ...mergeFields([current, from, to], RULE_FIELDS),
    except: except.length > 0 ? except : undefined,
  };
}
