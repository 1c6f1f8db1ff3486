import { diffArrays } from "diff";
import * as v from "valibot";
import { formatPolicy } from "@/core/policy";
import { db } from "@/server/database";
import { Refusal } from "@/server/errors";
import { queryText } from "@/server/http";
import { getLatest, readStored } from "./latest-version";
import { planRestore } from "./restore";

export interface DiffLine {
  mark: "+" | "-";
  text: string;
}

/** The lines that differ between two JSON texts. A comma that only makes room for another line is no difference. */
export function diffTexts(before: string, after: string): DiffLine[] {
  const linesOf = (text: string) => text.split("\n").map((line) => line.replace(/,$/, "").trim());
  return diffArrays(linesOf(before), linesOf(after))
    .filter(({ added, removed }) => added || removed)
    .flatMap(({ added, value }) => value.map((text): DiffLine => ({ mark: added ? "+" : "-", text })));
}

export const diffQuerySchema = v.union(
  [v.object({ restore: queryText }), v.object({ from: v.optional(queryText), to: queryText })],
  "Give `to`, or `restore`",
);

/** What would change if a policy from the history were published now. */
async function diffRestore(repoId: number, hash: string): Promise<{ rows: DiffLine[] }> {
  const latest = await getLatest(db(), repoId);
  const { policy } = await planRestore(db(), latest, hash);
  return { rows: diffTexts(formatPolicy(latest.policy), formatPolicy(policy)) };
}

/** Between two policies of a repository's history, by their hashes. With no `from`, all of `to` is new. */
export async function diffPolicies(
  repoId: number,
  query: v.InferOutput<typeof diffQuerySchema>,
): Promise<{ rows: DiffLine[] }> {
  if ("restore" in query) return diffRestore(repoId, query.restore);
  const { from, to } = query;
  const read = async (hash: string) => {
    const kept = await db().policy.findUnique({ where: { repoId_hash: { repoId, hash } } });
    if (!kept) throw new Refusal(404, "This repository's history has no such policy.");
    return formatPolicy(readStored(kept.body));
  };
  return { rows: diffTexts(from === undefined ? "" : await read(from), await read(to)) };
}
