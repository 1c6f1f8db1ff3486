import { hashPolicy, type Policy } from "@/core/policy";
import type { Actor } from "@/server/auth";
import { db, type Transaction } from "@/server/database";
import { Refusal } from "@/server/errors";
import { findLatest, getRepo, NO_POLICY_YET } from "./latest-version";

export interface Change {
  policy: Policy;
  /** What changed, in a few words. */
  summary: string;
}

/** Changes to one repository's policy take turns, so each builds on the one before. */
export function withPolicyLock<Result>(repoId: number, work: (transaction: Transaction) => Promise<Result>) {
  return db().$transaction(async (transaction) => {
    await transaction.$executeRaw`SELECT FROM repos WHERE id = ${repoId} FOR NO KEY UPDATE`;
    await getRepo(transaction, repoId);
    return work(transaction);
  });
}

/** Keeps a policy's content under its hash, which it returns. */
export async function keepPolicy(
  transaction: Transaction,
  seen: { repoId: number; personId: number; branch?: string },
  policy: Policy,
) {
  const { format, rules, gates } = policy;
  const hash = hashPolicy(policy);
  await transaction.$executeRaw`
    INSERT INTO policies (repo_id, hash, body, branch, person_id)
    VALUES (${seen.repoId}, ${hash}, ${JSON.stringify({ format, rules, gates })}::json, ${seen.branch ?? null}, ${seen.personId})
    ON CONFLICT DO NOTHING`;
  return hash;
}

/** Publishes what `change` makes of the latest version. A change that changes nothing makes no version. */
export function publish(
  actor: Actor,
  repoId: number,
  reason: string,
  change: (latest: Policy, transaction: Transaction) => Change | Promise<Change>,
): Promise<{ version: number }> {
  return withPolicyLock(repoId, async (transaction) => {
    const latest = await findLatest(transaction, repoId);
    if (!latest) throw new Refusal(409, NO_POLICY_YET);
    const { policy, summary } = await change(latest.policy, transaction);
    const hash = await keepPolicy(transaction, { repoId, personId: actor.id }, policy);
    if (hash === latest.hash) return { version: latest.version };
    const version = latest.version + 1;
    await transaction.policyVersion.create({
      data: { repoId, version, hash, summary, reason, authorId: actor.id },
    });
    return { version };
  });
}
