import * as v from "valibot";
import { repoSchema } from "@/core/events/schema";
import { readPolicy } from "@/core/policy";
import type { PolicyUpload, PublishedPolicy } from "@/core/protocol";
import { recomputeNextStepsUnder } from "@/features/blocked";
import { ensureRepo } from "@/features/repos";
import type { Actor } from "@/server/auth";
import { db } from "@/server/database";
import { Refusal } from "@/server/errors";
import { auditPolicy } from "./audit-policy";
import { getPublished, NO_POLICY_YET } from "./latest-version";
import { keepPolicy, withPolicyLocks } from "./publish";

export const uploadSchema = v.object({
  repo: repoSchema,
  branch: v.optional(v.pipe(v.string(), v.maxLength(200))),
  policy: v.unknown(),
});

/** A repository's first policy becomes version 1. Later ones only join the history. */
export async function receivePolicy(actor: Actor, upload: PolicyUpload): Promise<PublishedPolicy> {
  const { policy, problems } = readPolicy(upload.policy);
  if (!policy || problems.length > 0) throw new Refusal(400, problems.slice(0, 5).join(" "));
  const repoId = await ensureRepo(upload.repo);
  await withPolicyLocks([repoId], async (transaction) => {
    const hash = await keepPolicy(transaction, { repoId, personId: actor.id, branch: upload.branch }, policy);
    await recomputeNextStepsUnder(transaction, hash);
    if ((await transaction.policyVersion.count({ where: { repoId } })) > 0) return;
    await transaction.repo.update({ where: { id: repoId }, data: { server: policy.server } });
    await transaction.policyVersion.create({
      data: {
        repoId,
        version: 1,
        hash,
        summary: "First policy",
        reason: "Found in the repository.",
        authorId: actor.id,
      },
    });
    await auditPolicy(transaction, actor, "published", repoId, { version: 1, change: "First policy" });
  });
  return publishedFor(upload.repo.key);
}

export async function publishedFor(repoKey: string): Promise<PublishedPolicy> {
  const repo = await db().repo.findUnique({ where: { key: repoKey } });
  if (!repo) throw new Refusal(404, NO_POLICY_YET);
  const policy = await getPublished(repo.id);
  const versions = await db().policyVersion.findMany({
    where: { repoId: repo.id },
    orderBy: { version: "asc" },
  });
  return {
    version: policy.version,
    policy,
    hashes: versions.map(({ hash }) => hash),
    adopted: versions.flatMap(({ adoptedHash }) => adoptedHash ?? []),
  };
}
