import { join } from "node:path";
import * as v from "valibot";
import { compileHooks, withRoomForGates } from "@/core/settings";
import { readJson, remove, writePrivate } from "../machine/files";
import { savedLogins } from "../machine/logins";
import { HOME, privatePath } from "../machine/private-folder";
import { OWN_LAUNCHER, writeOwnCopy } from "./own-copy";
import { SettingsFile } from "./settings-file";
import { listUserScopeRoots } from "./user-scope";

export const USER_SETTINGS = join(process.env.CLAUDE_CONFIG_DIR || join(HOME, ".claude"), "settings.json");

const RECORD_FILE = privatePath("user-settings.json");

export function openUserSettings(): SettingsFile {
  return new SettingsFile(USER_SETTINGS, readJson(RECORD_FILE, v.record(v.string(), v.string())));
}

/** Claude Code ignores a repository's settings when launched in a subfolder. This entry covers those launches. */
export function addPersonalEntry(): void {
  const settings = openUserSettings();
  writeOwnCopy();
  const launcher = `'${OWN_LAUNCHER.replaceAll("'", `'\\''`)}'`;
  settings.setHooks(
    withRoomForGates(compileHooks(`[ -f ${launcher} ] && exec bash ${launcher} personal; exit 0`)),
  );
  writePrivate(RECORD_FILE, JSON.stringify(settings.emptied));
  settings.save();
}

/** Removes the entry once no login and no `--scope user` install needs it, and says whether it did. */
export function removeUnusedPersonalEntry(): boolean {
  if (savedLogins().length > 0 || listUserScopeRoots().length > 0) return false;
  const settings = openUserSettings();
  if (settings.listHookedEvents().length === 0) return false;
  settings.setHooks({});
  settings.save();
  remove(RECORD_FILE);
  return true;
}
