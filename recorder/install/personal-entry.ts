import { join } from "node:path";
import * as v from "valibot";
import { compileHooks } from "@/core/settings";
import { LAUNCHER } from "../build";
import { readJson, remove, writePrivate } from "../machine/files";
import { savedLogins } from "../machine/logins";
import { HOME, privatePath } from "../machine/private-folder";
import { readOwnBundle } from "./recorder-files";
import { SettingsFile } from "./settings-file";
import { listUserScopeRoots } from "./user-scope";

export const USER_SETTINGS = join(process.env.CLAUDE_CONFIG_DIR || join(HOME, ".claude"), "settings.json");

/** The person's own copy, so that their entry never runs code from whatever folder they open. */
export const OWN_BUNDLE = privatePath("recorder", "hookline.mjs");
const OWN_LAUNCHER = privatePath("recorder", "hookline-hook");
const RECORD_FILE = privatePath("user-settings.json");

export function openUserSettings(): SettingsFile {
  return new SettingsFile(USER_SETTINGS, readJson(RECORD_FILE, v.record(v.string(), v.string())));
}

/** Claude Code ignores a repository's settings when launched in a subfolder. This entry covers those launches. */
export function addPersonalEntry(): void {
  const settings = openUserSettings();
  writePrivate(OWN_BUNDLE, readOwnBundle(), 0o700);
  writePrivate(OWN_LAUNCHER, LAUNCHER);
  const launcher = `'${OWN_LAUNCHER.replaceAll("'", `'\\''`)}'`;
  settings.setHooks(compileHooks(`[ -f ${launcher} ] && exec bash ${launcher} personal; exit 0`));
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
