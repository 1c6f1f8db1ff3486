import { isDeepStrictEqual as isSame } from "node:util";
import type { Policy } from "@/core/policy";
import type { Transaction } from "@/server/database";
import { Refusal } from "@/server/errors";
import { type Latest, readStored } from "./latest-version";
import { mergeGate, mergeRule } from "./merge-rule";

/** Makes the edit that turned `base` into `edited` on `latest`, rule by rule or gate by gate. */
function mergeItems<Item extends { id: string }>(
  [latest, base, edited]: [Item[], Item[], Item[]],
  mergeItem: (now: Item, before: Item, after: Item) => Item,
): Item[] {
  // The order of gates matters, and may be all that was edited.
  const idsOf = (items: Item[]) => items.map(({ id }) => id);
  const editedIds = new Set(idsOf(edited));
  const kept = idsOf(base).filter((id) => editedIds.has(id));
  const isReordered = !isSame(kept, idsOf(edited).slice(0, kept.length));
  const ids = new Set(idsOf(isReordered ? [...edited, ...latest] : [...latest, ...edited]));
  return [...ids].flatMap((id) => {
    const [now, before, after] = [latest, base, edited].map((items) => items.find((item) => item.id === id));
    if (isSame(before, after)) return now ?? [];
    if (isSame(before, now) || isSame(after, now)) return after ?? [];
    if (now && before && after) return mergeItem(now, before, after);
    throw new Refusal(409, `${id} was changed both in git and here. Make the edit on its page instead.`);
  });
}

/** Keeps whatever was published between `base` and `latest`. */
function mergePolicy(latest: Policy, base: Policy, edited: Policy): Policy {
  const rules = mergeItems([latest.rules, base.rules, edited.rules], mergeRule);
  const gates = mergeItems([latest.gates ?? [], base.gates ?? [], edited.gates ?? []], mergeGate);
  const others = (["allow", "checks", "summary", "suggestions"] as const).map((name) => {
    const [now, before, after] = [latest[name], base[name], edited[name]];
    if (isSame(before, after)) return [name, now];
    if (isSame(before, now) || isSame(after, now)) return [name, after];
    throw new Refusal(
      409,
      `"${name}" was changed both in git and here. Pull the latest version and edit it again.`,
    );
  });
  return { ...latest, ...Object.fromEntries(others), rules, gates: gates.length > 0 ? gates : undefined };
}

/** What publishing a policy from the history gives: an earlier version as it was, or an edit from git merged in. */
export async function planRestore(
  client: Transaction,
  latest: Latest,
  hash: string,
): Promise<{ policy: Policy; summary: string; adoptedHash?: string }> {
  const { repoId } = latest;
  const kept = await client.policy.findUnique({
    where: { repoId_hash: { repoId, hash } },
    include: { versions: { orderBy: { version: "asc" }, take: 1 } },
  });
  if (!kept) throw new Refusal(404, "This repository's history has no such policy.");
  const policy = readStored(kept.body);
  const [earlier] = kept.versions;
  if (earlier) return { policy, summary: `Rolled back to version ${earlier.version}` };

  // A file has no version until its first pull, and a repository's first file is version 1.
  const base = await client.policyVersion.findUnique({
    where: { repoId_version: { repoId, version: kept.baseVersion ?? 1 } },
    include: { policy: true },
  });
  const merged = base ? mergePolicy(latest.policy, readStored(base.policy.body), policy) : policy;
  return { policy: merged, summary: "Adopted an edit made in git", adoptedHash: hash };
}
