import { delimiter, join, relative } from "node:path";
import { BUNDLE_PATH } from "../build";
import { statOf } from "./files";
import { privatePath } from "./private-folder";

/** The person's own copy, so that their entry never runs code from whatever folder they open. */
export const OWN_BUNDLE = privatePath("recorder", "hookline.mjs");

/** What the person types, in a folder, to run the recorder. Every hint starts with it. */
export function ownCommand(bundle = statOf(BUNDLE_PATH) ? BUNDLE_PATH : OWN_BUNDLE, folder = "."): string {
  return isOnPath() ? "hookline" : nodeCommand(bundle, folder);
}

export function nodeCommand(bundle: string, folder = "."): string {
  const path = relative(folder, bundle);
  return `node ${quote(path.length < bundle.length ? path : bundle)}`;
}

/** npx and npm scripts lend their folders to PATH for one run only. */
export function isOnPath(): boolean {
  const folders = process.env.PATH?.split(delimiter) ?? [];
  return folders.some(
    (folder) => !folder.includes("node_modules") && statOf(join(folder, "hookline"))?.isFile(),
  );
}

export function quote(word: string): string {
  return /^[\w@%+=:,./~*-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}
