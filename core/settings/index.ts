export {
  compilePermissions,
  compileSettings,
  type NativePermission,
  type Settings,
} from "./compile-settings";
export { compileHooks, HOOK_COMMAND, HOOK_EVENTS, type HookEventName, type HookGroup } from "./hooks";
