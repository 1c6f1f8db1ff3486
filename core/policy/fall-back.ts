import type { PolicyReading } from "./read-policy";
import type { Policy } from "./schema";

/** The policy that applies while its file has mistakes, so that a typo switches no rule off. */
export function fallBack(reading: PolicyReading, lastGood: Policy | undefined): PolicyReading {
  const { policy, problems, ignoredIds = [] } = reading;
  if (!policy) {
    const consequence = lastGood ? "The last good policy applies." : "No rule is running.";
    return { policy: lastGood, problems: [...problems, consequence] };
  }
  const validIds = new Set(policy.rules.map(({ id }) => id));
  const lost = lastGood?.rules.filter(({ id }) => !validIds.has(id)) ?? [];
  // The mistake may be in the id itself, and then the rule could be any of those that are gone.
  const isEachKnown = ignoredIds.every((ignored) => lost.some(({ id }) => id === ignored));
  const restored = lost.filter(({ id }) => !isEachKnown || ignoredIds.includes(id));
  if (restored.length === 0) return reading;
  const names = restored.map(({ id, stage }) => `${id} (${stage})`).join(", ");
  return {
    policy: { ...policy, rules: [...policy.rules, ...restored] },
    problems: [...problems, `Until that is mended, the last good policy applies for: ${names}.`],
  };
}
