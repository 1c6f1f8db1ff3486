export { escapePattern } from "../paths";
export { splitCommandPattern } from "./command-pattern";
export { compilePolicy, compileTools, type Engine } from "./compile-policy";
export { ACTIVITIES, describeRule, type RuleDescription } from "./describe-rule";
export { presetPolicy, PRESETS, withGate, withRule, withStage, type Preset } from "./edit-policy";
export { fallBack } from "./fall-back";
export { formatPolicy } from "./format-policy";
export {
  type Gate,
  GATE_ACTIONS,
  GATE_LIMITS,
  gateSchema,
  SESSION_SOURCES,
  stageOfGate,
  timeoutSecondsOf,
  triesOf,
} from "./gate-schema";
export { hashPolicy } from "./hash-policy";
export { judge, type RuleMatch, type Verdict } from "./judge";
export { readGate } from "./read-gate";
export { rewriteCall, withoutRewrite } from "./rewrite";
export { parsePolicy, readPolicy, type PolicyReading } from "./read-policy";
export {
  listPatterns,
  POLICY_FORMAT,
  POLICY_LIMITS,
  ruleSchema,
  type Policy,
  type PolicyRule,
  type RuleMatchers,
} from "./schema";
export {
  GATE_STAGES,
  GATE_TRIGGERS,
  type GateStage,
  type GateTrigger,
  isStricter,
  STAGES,
  type Stage,
} from "./stage";
