import type { Gate } from "@/core/policy";
import { type GateEvidence, listGateEvidence } from "@/features/rollout";
import { db } from "@/server/database";
import { getPublished } from "./latest-version";

export interface PublishedGates {
  /** A gate has no evidence if it is not a check whose runs are recorded. */
  rows: { gate: Gate; evidence?: GateEvidence }[];
}

export async function listPublishedGates(repoId: number): Promise<PublishedGates> {
  const policy = await getPublished(repoId);
  const gathered = await listGateEvidence(db(), repoId);
  return {
    rows: (policy.gates ?? []).map((gate) => ({
      gate,
      evidence: gathered.find((each) => each.gate === gate.id),
    })),
  };
}
