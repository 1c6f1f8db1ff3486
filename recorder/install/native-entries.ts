import type { Policy } from "@/core/policy";
import type { EntryChanges, ProjectSettings } from "./project-settings";

export function applyToAll(
  installs: ProjectSettings[],
  previous: Policy | undefined,
  next: Policy,
): EntryChanges {
  const changes = installs.map((settings) => settings.apply(previous, next));
  return {
    added: changes.flatMap(({ added }) => added),
    removed: changes.flatMap(({ removed }) => removed),
    kept: changes.flatMap(({ kept }) => kept),
  };
}

export function describeEntryChanges({ added, removed, kept }: EntryChanges): string[] {
  return [
    ...describeEntries("Native permissions added", added),
    ...describeEntries("Native permissions removed", removed),
    ...kept.map(
      ({ list, entry }) => `${entry} still applies: it is your team's own entry in permissions.${list}.`,
    ),
  ];
}

/** Where the settings and the policy disagree: a sentence for each direction, or none. */
export function findDrift(installs: ProjectSettings[], policy: Policy) {
  const missing = installs.flatMap((settings) => settings.listMissingEntries(policy));
  const stale = installs.flatMap((settings) => settings.listStaleEntries(policy));
  return {
    missing: [
      ...describeEntries("Native permissions are missing", missing),
      ...(installs.some((settings) => settings.isBehindGates(policy))
        ? ["The hook entries are behind the policy's gates."]
        : []),
    ],
    stale: describeEntries("Native permissions still apply that the policy no longer has", stale),
  };
}

function describeEntries(heading: string, entries: string[]): string[] {
  return entries.length > 0 ? [`${heading}: ${entries.join(", ")}.`] : [];
}
