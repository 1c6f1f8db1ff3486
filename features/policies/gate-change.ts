import * as v from "valibot";
import { GATE_STAGES, gateSchema, type Policy, stageOfGate, withGate } from "@/core/policy";
import { Refusal } from "@/server/errors";
import { mergeGate } from "./merge-rule";
import { orRefuse } from "./or-refuse";

export const gateChangeSchema = v.variant("kind", [
  v.object({ kind: v.literal("add-gate"), gate: gateSchema }),
  v.object({ kind: v.literal("replace-gate"), gate: gateSchema, from: v.optional(gateSchema) }),
  v.object({ kind: v.literal("stage-gate"), id: v.string(), stage: v.picklist(GATE_STAGES) }),
  v.object({ kind: v.literal("remove-gate"), id: v.string() }),
]);

type GateChange = v.InferOutput<typeof gateChangeSchema>;

export const isGateChange = (change: { kind: string }): change is GateChange => change.kind.endsWith("-gate");

export const findGate = (policy: Policy, id: string) => policy.gates?.find((gate) => gate.id === id);

export const gateIdOf = (change: GateChange): string => ("gate" in change ? change.gate.id : change.id);

export function applyGateChange(policy: Policy, change: GateChange): { policy: Policy; summary: string } {
  const id = gateIdOf(change);
  const before = findGate(policy, id);
  if (change.kind === "add-gate") {
    if (before) throw new Refusal(409, `There is already a gate named ${id}. Choose another name.`);
    return {
      policy: orRefuse(400, () => withGate(policy, change.gate)),
      summary: `Added gate ${id} at ${stageOfGate(change.gate)}`,
    };
  }
  if (!before) throw new Refusal(404, `There is no gate "${id}".`);
  if (change.kind === "remove-gate") {
    const gates = policy.gates?.filter((gate) => gate !== before);
    return { policy: { ...policy, gates: gates?.length ? gates : undefined }, summary: `Removed gate ${id}` };
  }
  const gate =
    change.kind === "stage-gate"
      ? { ...before, stage: change.stage }
      : mergeGate(before, change.from ?? before, change.gate);
  const [from, to] = [stageOfGate(before), stageOfGate(gate)];
  return {
    policy: orRefuse(400, () => withGate(policy, gate)),
    summary:
      change.kind === "stage-gate"
        ? `Gate ${id}: ${from} → ${to}`
        : `Edited gate ${id}${from === to ? "" : `: ${from} → ${to}`}`,
  };
}
