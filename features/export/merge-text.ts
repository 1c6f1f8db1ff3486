import { diffArrays } from "diff";
import {
  mergeSettings,
  PERMISSION_LISTS,
  type Permissions,
  type Settings,
  SettingsDocument,
  type SettingsScope,
} from "@/core/settings";

export const MAX_SETTINGS_LENGTH = 1_000_000;

export interface Merge {
  text: string;
  lines: { mark: "+" | "-" | " "; text: string }[];
  /** The retired entries that the file held. */
  stale: string[];
}

interface MergeInput {
  current: string;
  snippet: Settings;
  scope: SettingsScope | undefined;
  retired: Permissions;
  /** The retired entries that the person has chosen to take out. */
  removed: string[];
}

/** Merges as `pull` does. Gives an error for text that cannot be edited safely. */
export function mergeText({ current, snippet, scope, retired, removed }: MergeInput): Merge | Error {
  try {
    if (current.length > MAX_SETTINGS_LENGTH) throw new Error("it is larger than 1 MB");
    const document = new SettingsDocument(current);
    const ours: Permissions = {};
    const stale = PERMISSION_LISTS.flatMap((list) => {
      const held = document.listPermissions(list).filter((entry) => retired[list]?.includes(entry));
      ours[list] = held.filter((entry) => removed.includes(entry));
      return held;
    });
    mergeSettings(document, snippet, ours, scope);
    const text = document.text ?? "";
    return { text, lines: diffLines(current, text), stale: [...new Set(stale)] };
  } catch (error) {
    return new Error(
      `This file cannot be merged: ${error instanceof Error ? error.message : String(error)}.`,
    );
  }
}

const CONTEXT_LINES = 2;

/** A comma that only makes room for another line is no change, or the team's last entry would look removed. */
function diffLines(before: string, after: string): Merge["lines"] {
  if (before === after) return [];
  const comparator = (a: string, b: string) => a.replace(/,$/, "") === b.replace(/,$/, "");
  const parts = diffArrays(before.split(/\r?\n/), after.split(/\r?\n/), { comparator });
  return parts.flatMap(({ added, removed, value }): Merge["lines"] => {
    if (added || removed) return value.map((text) => ({ mark: added ? "+" : "-", text }));
    const isLong = value.length > 2 * CONTEXT_LINES + 1;
    const shown = isLong ? [...value.slice(0, CONTEXT_LINES), "…", ...value.slice(-CONTEXT_LINES)] : value;
    return shown.map((text) => ({ mark: " ", text }));
  });
}
