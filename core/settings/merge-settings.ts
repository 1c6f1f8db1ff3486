import { respellEntry } from "./adopt-entries";
import { PERMISSION_LISTS, type PermissionList, type Permissions, type Settings } from "./compile-settings";
import type { SettingsDocument } from "./settings-document";
import type { SettingsScope } from "./scopes";

/** The wanted entries that a list lacks. In a project's files, the team's other spelling of one will do. */
export function listMissing(
  present: string[],
  wanted: string[],
  list: PermissionList,
  scope: SettingsScope = "project",
): string[] {
  const isRespelled = list !== "allow" && (scope === "project" || scope === "local");
  const held = new Set([...present, ...(isRespelled ? present.flatMap(respellEntry) : [])]);
  return wanted.filter((entry) => !held.has(entry));
}

/** Puts a snippet into a settings file. Of the entries that it no longer holds, only `ours` are taken out. */
export function mergeSettings(
  document: SettingsDocument,
  { hooks, permissions = {} }: Settings,
  ours: Permissions,
  scope: SettingsScope = "project",
): void {
  document.setHooks(hooks);
  for (const list of PERMISSION_LISTS) {
    const wanted = permissions[list] ?? [];
    const stale = [...new Set(ours[list])].filter((entry) => !wanted.includes(entry));
    const staying = document.listPermissions(list).filter((entry) => !stale.includes(entry));
    // Adding comes first, so that a list which stays in use keeps its place in the file.
    for (const entry of listMissing(staying, wanted, list, scope)) document.addPermission(list, entry);
    for (const entry of stale) document.removePermission(list, entry);
  }
}
