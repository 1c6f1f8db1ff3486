import { isDeepStrictEqual } from "node:util";
import { hashPolicy, type Policy, readPolicy } from "@/core/policy";
import { notifyOfPolicy } from "@/features/notifications";
import type { Actor } from "@/server/auth";
import { db, toJson, type Transaction } from "@/server/database";
import { Refusal } from "@/server/errors";
import { auditPolicy } from "./audit-policy";
import { applyChange, type Change, subjectOf } from "./change";
import { getLatest, getRepo, type Latest, readStored } from "./latest-version";
import { weighPromotions } from "./weigh-promotions";

/** Changes to a repository's policy take turns, so each builds on the one before. */
export function withPolicyLocks<Result>(
  repoIds: number[],
  work: (transaction: Transaction) => Promise<Result>,
) {
  return db().$transaction(async (transaction) => {
    await transaction.$executeRaw`SELECT FROM repos WHERE id = ANY (${repoIds}::int[]) ORDER BY id FOR NO KEY UPDATE`;
    for (const id of repoIds) await getRepo(transaction, id);
    return work(transaction);
  });
}

/** Keeps a policy's content under its hash, which it returns. */
export async function keepPolicy(
  transaction: Transaction,
  seen: { repoId: number; personId: number; branch?: string },
  policy: Policy,
) {
  const { $schema: _schema, server: _server, version, ...content } = policy;
  const hash = hashPolicy(policy);
  await transaction.$executeRaw`
    INSERT INTO policies (repo_id, hash, body, branch, base_version, person_id)
    VALUES (${seen.repoId}, ${hash}, ${toJson(content)}::json, ${seen.branch ?? null}, ${version && version < 2 ** 31 ? version : null}, ${seen.personId})
    ON CONFLICT DO NOTHING`;
  return hash;
}

interface Note {
  author: Actor;
  summary: string;
  reason: string;
  adoptedHash?: string;
}

/** Returns the version that now stands: a policy that changes nothing makes no new one. */
export async function addVersion(
  transaction: Transaction,
  latest: Latest,
  policy: Policy,
  { author, ...note }: Note,
): Promise<number> {
  const { repoId } = latest;
  // A version can never be changed, so nothing may become one that would not read back whole.
  const [problem] = readPolicy(JSON.parse(JSON.stringify(policy))).problems;
  if (problem) throw new Refusal(400, problem);
  const hash = await keepPolicy(transaction, { repoId, personId: author.id }, policy);
  if (hash === latest.hash && !note.adoptedHash) return latest.version;
  const version = latest.version + 1;
  const grounds = await weighPromotions(transaction, latest, policy);
  await transaction.policyVersion.create({
    data: { repoId, version, hash, authorId: author.id, ...note, ...grounds },
  });
  await notifyOfPolicy(transaction, { repoId, version, authorId: author.id, ...note });
  await auditPolicy(transaction, author, "published", repoId, {
    version,
    change: note.summary,
    reason: note.reason,
  });
  return version;
}

export interface Target {
  id: number;
  /** The version that the person was looking at. With it, they cannot overwrite a change that they have not seen. */
  baseVersion?: number | undefined;
}

/** The latest version, unless someone has changed the rule since `baseVersion`. */
export async function getLatestUnlessChanged(
  transaction: Transaction,
  { id: repoId, baseVersion }: Target,
  change: Change,
): Promise<Latest> {
  const latest = await getLatest(transaction, repoId);
  if (baseVersion === undefined || baseVersion === latest.version) return latest;
  const base = await transaction.policyVersion.findUnique({
    where: { repoId_version: { repoId, version: baseVersion } },
    include: { policy: true },
  });
  if (!base) throw new Refusal(404, `There is no version ${baseVersion}.`);
  const { name, state } = subjectOf(latest.policy, change);
  if (!isDeepStrictEqual(subjectOf(readStored(base.policy.body), change).state, state)) {
    throw new Refusal(
      409,
      `Someone changed ${name} after version ${baseVersion}. Look at version ${latest.version}, then make the change again.`,
    );
  }
  return latest;
}

export async function publishChange(
  transaction: Transaction,
  target: Target,
  change: Change,
  note: Pick<Note, "author" | "reason">,
): Promise<number> {
  const latest = await getLatestUnlessChanged(transaction, target, change);
  const { policy, summary } = applyChange(latest.policy, change);
  return addVersion(transaction, latest, policy, { ...note, summary });
}
