import { homedir } from "node:os";
import { join, resolve } from "node:path";

const STATE_FOLDERS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: "Library/Application Support",
  win32: "AppData/Local",
};

export const HOME = homedir();

/** Holds credentials, the spool and session state. `launcher.sh` works out the same path. */
export const PRIVATE_FOLDER = resolve(
  process.env.HOOKLINE_HOME || join(HOME, STATE_FOLDERS[process.platform] ?? ".local/state", "hookline"),
);

export function privatePath(...parts: string[]): string {
  return join(PRIVATE_FOLDER, ...parts);
}
