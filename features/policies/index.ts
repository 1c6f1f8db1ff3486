export {
  createRule,
  newRuleSchema,
  reasonSchema,
  removeRule,
  restorePolicy,
  restoreSchema,
  ruleParams,
  setRuleStage,
  stageChangeSchema,
} from "./change-rules";
export { exportPolicy, exportSettings } from "./export-policy";
export { listRules } from "./list-rules";
export { listVersions } from "./list-versions";
export { publishedFor, receivePolicy, uploadSchema } from "./recorder-sync";
