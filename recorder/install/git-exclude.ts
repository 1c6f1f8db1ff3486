import { join } from "node:path";
import { readText, writeShared } from "../machine/files";
import { findCheckout } from "../project/checkout";

const LINES = "\n# Hookline, installed for one person\n.claude/hookline/\n.claude/settings.local.json\n";

/** Keeps an install that is one person's own out of the team's commits. Files that git tracks stay tracked. */
export function setExcludedFromGit(root: string, isExcluded: boolean): void {
  const checkout = findCheckout(root);
  if (!checkout) return;
  const path = join(checkout.commonFolder, "info", "exclude");
  const text = readText(path) ?? "";
  if (text.includes(LINES) !== isExcluded)
    writeShared(path, isExcluded ? text + LINES : text.replace(LINES, ""));
}
