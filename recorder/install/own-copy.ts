import { LAUNCHER } from "../build";
import { readText, writePrivate } from "../machine/files";
import { OWN_BUNDLE } from "../machine/own-command";
import { privatePath } from "../machine/private-folder";
import { installPaths } from "../project/install-paths";
import { readOwnBundle } from "./recorder-files";

export const OWN_LAUNCHER = privatePath("recorder", "hookline-hook");

export function writeOwnCopy(bundle = readOwnBundle(), launcher = LAUNCHER): void {
  writePrivate(OWN_BUNDLE, bundle, 0o700);
  writePrivate(OWN_LAUNCHER, launcher);
}

/** Whether the person has a copy, and it is another build than the repository's. */
export function isOwnCopyDifferent(root: string): boolean {
  const [own, installed] = [OWN_BUNDLE, installPaths(root).bundle].map(readText);
  return own !== undefined && installed !== undefined && own !== installed;
}

/** It is taken from the repository, because the recorder that is running may be the old copy itself. */
export function refreshOwnCopy(root: string): void {
  if (!isOwnCopyDifferent(root)) return;
  const { bundle, launcher } = installPaths(root);
  writeOwnCopy(readText(bundle), readText(launcher)?.replaceAll("\r\n", "\n"));
}
