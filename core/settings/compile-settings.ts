import type { Policy, PolicyRule } from "../policy";
import { findBuiltin } from "../rules";
import { compileHooks, type HookGroup } from "./hooks";
import { formatNativeEntry, listNativeEntries } from "./native-entry";
import { mayStopExcused } from "./overlap";

export interface NativePermission {
  rule: string;
  list: "deny" | "ask";
  entry: string;
}

export interface Settings {
  hooks: Record<string, HookGroup[]>;
  permissions?: { deny?: string[]; ask?: string[] };
}

function compileEntries(rule: PolicyRule): string[] {
  const entries = [...listNativeEntries(findBuiltin(rule.id)?.native ?? {}), ...listNativeEntries(rule)];
  const safe = entries.filter((entry) => !rule.except?.some((exception) => mayStopExcused(entry, exception)));
  return [...new Set(safe.map(formatNativeEntry))];
}

/** The native entries of every `block` and `ask` rule, which hold even where the hook cannot run. */
export function compilePermissions(policy: Policy): NativePermission[] {
  return policy.rules.flatMap((rule) => {
    if (rule.stage !== "block" && rule.stage !== "ask") return [];
    const list = rule.stage === "block" ? "deny" : "ask";
    return compileEntries(rule).map((entry) => ({ rule: rule.id, list, entry }));
  });
}

/** The snippet for `.claude/settings.json`. */
export function compileSettings(policy: Policy): Settings {
  const settings: Settings = { hooks: compileHooks() };
  for (const { list, entry } of compilePermissions(policy)) {
    settings.permissions ??= {};
    const entries = (settings.permissions[list] ??= []);
    if (!entries.includes(entry)) entries.push(entry);
  }
  return settings;
}
