import { stageOfGate } from "./gate-schema";
import type { PolicyReading } from "./read-policy";
import type { Policy } from "./schema";

/** The policy that applies while its file has mistakes, so that a typo switches no rule or gate off. */
export function fallBack(reading: PolicyReading, lastGood: Policy | undefined): PolicyReading {
  const { policy, problems, ignoredIds, ignoredGateIds } = reading;
  if (!policy) {
    const consequence = lastGood ? "The last good policy applies." : "No rule is running.";
    return { policy: lastGood, problems: [...problems, consequence] };
  }
  const rules = listLost(policy.rules, lastGood?.rules, ignoredIds);
  const gates = listLost(policy.gates, lastGood?.gates, ignoredGateIds);
  if (rules.length + gates.length === 0) return reading;
  const names = [
    ...rules.map(({ id, stage }) => `${id} (${stage})`),
    ...gates.map((gate) => `gate ${gate.id} (${stageOfGate(gate)})`),
  ];
  return {
    policy: {
      ...policy,
      rules: [...policy.rules, ...rules],
      ...(gates.length > 0 && { gates: [...(policy.gates ?? []), ...gates] }),
    },
    problems: [...problems, `Until that is mended, the last good policy applies for: ${names.join(", ")}.`],
  };
}

function listLost<Item extends { id: string }>(
  valid: Item[] = [],
  good: Item[] = [],
  ignoredIds: unknown[] = [],
) {
  const validIds = new Set(valid.map(({ id }) => id));
  const lost = good.filter(({ id }) => !validIds.has(id));
  // The mistake may be in the id itself, and then it could be any of those that are gone.
  const isEachKnown = ignoredIds.every((ignored) => lost.some(({ id }) => id === ignored));
  return lost.filter(({ id }) => !isEachKnown || ignoredIds.includes(id));
}
