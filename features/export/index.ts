export { exportPlugin } from "./export-plugin";
export { exportPolicy, exportSettings, ruleQuerySchema, scopeQuerySchema } from "./export-policy";
export { getLayers } from "./get-layers";
