export type { RuleSeed } from "./new-rule-dialog";
export { PolicyView } from "./policy-view";
export { useRuleColumn } from "./rule-column";
