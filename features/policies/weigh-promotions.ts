import { type Gate, isStricter, type Policy, type Stage, stageOfGate } from "@/core/policy";
import { checkOf, isCheck, listEvidence, listGateEvidence, matcherOf } from "@/features/rollout";
import type { Transaction } from "@/server/database";
import { findRule, isPromotion } from "./change";
import { findGate } from "./gate-change";
import type { Latest } from "./latest-version";

/** The evidence for whatever a new policy promotes, and whether it is enough for each. */
export async function weighPromotions(
  transaction: Transaction,
  { repoId, policy: before }: Latest,
  after: Policy,
) {
  const rules = after.rules.filter(({ id }) => isPromotion(before, after, id));
  const stageOf = (gate: Gate | undefined): Stage => (gate ? stageOfGate(gate) : "off");
  const gates = (after.gates ?? []).filter(
    (gate) =>
      isCheck(gate) &&
      stageOf(gate) !== "log" &&
      isStricter(stageOf(gate), stageOf(findGate(before, gate.id))),
  );
  const ofRules = rules.length > 0 ? await listEvidence(transaction, repoId) : [];
  const ofGates = gates.length > 0 ? await listGateEvidence(transaction, repoId) : [];
  // Evidence speaks only for the matcher or the command that gathered it.
  const promoted = [
    ...rules.map((rule) => ({
      id: rule.id,
      stage: rule.stage,
      evidence: ofRules.find(
        (each) => each.rule === rule.id && matcherOf(rule) === matcherOf(findRule(before, rule.id)),
      ),
    })),
    ...gates.map((gate) => ({
      id: gate.id,
      stage: stageOf(gate),
      evidence: ofGates.find(
        (each) => each.gate === gate.id && checkOf(gate) === checkOf(findGate(before, gate.id)),
      ),
    })),
  ];
  if (promoted.length === 0) return {};
  const texts = promoted.flatMap(({ id, evidence }) =>
    evidence ? `${promoted.length > 1 ? `${id}: ` : ""}${evidence.readiness.summary}` : [],
  );
  return {
    evidence: texts.join("; ") || null,
    wasReady: promoted.every(({ stage, evidence }) => evidence?.readiness.backs.includes(stage)),
  };
}
