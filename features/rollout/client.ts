export { RuleView } from "./rule-view";
