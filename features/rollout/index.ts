export { type AdoptionRow, listAdoption } from "./adoption";
export {
  type Evidence,
  EVIDENCE_PARTS,
  isEvidence,
  listEvidence,
  listReadyRules,
  type ReadyRule,
} from "./evidence";
export { markHit, markSchema } from "./wrong-hits";
export { matcherOf } from "./rule-history";
export { checkOf, type GateEvidence, isCheck, listGateEvidence } from "./gate-evidence";
export type { Readiness } from "./readiness";
