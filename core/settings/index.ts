export { adoptEntries, respellEntry, type TeamEntry } from "./adopt-entries";
export {
  compilePermissions,
  compileSettings,
  listRuleEntries,
  PERMISSION_LISTS,
  type PermissionList,
  type Permissions,
  SANDBOX_SETTINGS,
  type Settings,
} from "./compile-settings";
export { GATE_EVENTS, withGates, withRoomForGates } from "./gate-hooks";
export { compileHooks, compilePluginHooks, HOOK_COMMAND, HOOK_EVENTS } from "./hooks";
export { JsonDocument } from "./json-document";
export { listMissing, mergeSettings } from "./merge-settings";
export { SETTINGS_SCOPES, type SettingsScope } from "./scopes";
export { type Emptied, SettingsDocument } from "./settings-document";
export { stopsCall } from "./stops-call";
