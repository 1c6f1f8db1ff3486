import { appendFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { readText } from "../machine/files";
import { findCheckout } from "../project/checkout";

const LINES = "\n# Hookline, installed for one person\n.claude/hookline/\n.claude/settings.local.json\n";

/** Keeps an install that is one person's own out of the team's commits. Files that git tracks stay tracked. */
export function setExcludedFromGit(root: string, isExcluded: boolean): void {
  const checkout = findCheckout(root);
  if (!checkout) return;
  const path = join(checkout.commonFolder, "info", "exclude");
  if ((readText(path) ?? "").includes(LINES) === isExcluded) return;
  mkdirSync(dirname(path), { recursive: true });
  if (isExcluded) appendFileSync(path, LINES);
  // To git these are bytes in no encoding, and Latin-1 gives each back as it was.
  else writeFileSync(path, readFileSync(path, "latin1").replace(LINES, ""), "latin1");
}
