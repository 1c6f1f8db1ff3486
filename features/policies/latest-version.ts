import { type Policy, readPolicy } from "@/core/policy";
import { db, type Transaction } from "@/server/database";
import { Refusal } from "@/server/errors";
import { publicUrl } from "@/server/http";
import { runtime } from "@/server/runtime";

/** A policy is stored only if it is valid. */
export function readStored(body: unknown): Policy {
  const { policy, problems } = readPolicy(body);
  if (!policy || problems.length > 0) throw new Error(`A stored policy does not read: ${problems.join(" ")}`);
  return policy;
}

export interface Latest {
  repoId: number;
  version: number;
  hash: string;
  policy: Policy;
}

export async function getLatest(client: Transaction, repoId: number): Promise<Latest> {
  const latest = await client.policyVersion.findFirst({
    where: { repoId },
    orderBy: { version: "desc" },
    include: { policy: true },
  });
  if (!latest) throw new Refusal(404, NO_POLICY_YET);
  return { repoId, version: latest.version, hash: latest.hash, policy: readStored(latest.policy.body) };
}

export async function getRepo(client: Transaction, id: number) {
  const repo = await client.repo.findUnique({ where: { id } });
  if (!repo) throw new Refusal(404, "There is no such repository.");
  return repo;
}

export const NO_POLICY_YET =
  "This repository has no policy on the server yet. Run `hookline pull` in it to upload one.";

/** The latest version as a repository's `policy.json` should hold it. */
export async function getPublished(repoId: number): Promise<Policy & { version: number }> {
  const repo = await getRepo(db(), repoId);
  const latest = await getLatest(db(), repoId);
  // Credentials are bound to an origin, so without a public address an export keeps the one that the team logged in to.
  return {
    ...latest.policy,
    server: runtime().publicUrl ?? repo.server ?? (await publicUrl()),
    version: latest.version,
  };
}
