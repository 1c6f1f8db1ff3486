import type { Policy, PolicyRule } from "../policy";
import { findBuiltin } from "../rules";
import { withGates, withRoomForGates } from "./gate-hooks";
import { compileScopeHooks, type Hooks } from "./hooks";
import { formatNativeEntry, listNativeEntries, type NativeEntry } from "./native-entry";
import { mayStopExcused } from "./overlap";
import type { SettingsScope } from "./scopes";

export const PERMISSION_LISTS = ["deny", "ask", "allow"] as const;
export type PermissionList = (typeof PERMISSION_LISTS)[number];
export type Permissions = Partial<Record<PermissionList, string[]>>;

export interface NativePermission {
  rule: string;
  list: "deny" | "ask";
  entry: string;
}

export interface Settings {
  hooks: Hooks;
  permissions?: Permissions;
}

/** Claude Code's sandbox takes its paths from the `Read` and `Edit` denials, so it needs none of its own. */
export const SANDBOX_SETTINGS = {
  sandbox: { enabled: true, autoAllowBashIfSandboxed: false, allowUnsandboxedCommands: false },
};

/** The entries that a rule has once it is at `ask` or `block`. */
export function listRuleEntries(rule: PolicyRule): NativeEntry[] {
  const entries = [...listNativeEntries(findBuiltin(rule.id)?.native ?? {}), ...listNativeEntries(rule)];
  return entries.filter((entry) => !rule.except?.some((exception) => mayStopExcused(entry, exception)));
}

/** The native entries of every `block` and `ask` rule, which hold even where the hook cannot run. */
export function compilePermissions(policy: Policy, scope: SettingsScope = "project"): NativePermission[] {
  return policy.rules.flatMap((rule) => {
    if (rule.stage !== "block" && rule.stage !== "ask") return [];
    const list = rule.stage === "block" ? "deny" : "ask";
    const entries = new Set(listRuleEntries(rule).map((entry) => formatNativeEntry(entry, scope)));
    return [...entries].map((entry) => ({ rule: rule.id, list, entry }));
  });
}

/** The snippet for a scope's settings file. */
export function compileSettings(policy: Policy, scope: SettingsScope = "project"): Settings {
  const settings: Pick<Settings, "permissions"> = {};
  // What is safe to run unasked in one repository may not be in the next.
  const allowed = scope === "project" || scope === "local" ? (policy.allow ?? []) : [];
  for (const { list, entry } of [
    ...compilePermissions(policy, scope),
    ...allowed.map((allow) => ({ list: "allow" as const, entry: allow })),
  ]) {
    settings.permissions ??= {};
    const entries = (settings.permissions[list] ??= []);
    if (!entries.includes(entry)) entries.push(entry);
  }
  // Permissions first: they are what a promotion changes, and the hooks are long.
  return { ...settings, hooks: compileHooksWithGates(policy, scope) };
}

/** Only a repository's own files name its gates: the others apply in every folder. */
function compileHooksWithGates(policy: Policy, scope: SettingsScope): Hooks {
  const hooks = compileScopeHooks(scope);
  if (scope === "managed") return hooks;
  return scope === "user" ? withRoomForGates(hooks) : withGates(hooks, policy);
}
