export { RuleView } from "./rule-view";
export { Verdict } from "./evidence-view";
