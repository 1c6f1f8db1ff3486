export { AdoptionNotice } from "./adoption";
export { EditorButton } from "./editor-button";
export { HitActions } from "./hit-actions";
export type { RuleRow } from "./list-rules";
export { MatcherChips } from "./matcher-chips";
export { PolicyView } from "./policy-view";
export { ChangeDialog } from "./reason-dialog";
export { type RowSeed, useRuleColumn } from "./rule-column";

export { RuleStage } from "./rule-stage";
export { useRules } from "./use-rules";
export { useSubmit } from "./use-submit";
