import { type Policy, POLICY_FORMAT, readPolicy } from "@/core/policy";
import { db } from "@/server/database";

export interface RepoPolicy {
  id: number;
  key: string;
  name: string;
  /** Empty where none has been uploaded. Repositories with the same policy share one object. */
  policy: Policy;
}

/** Every repository, or one, with its published policy. */
export async function listRepoPolicies(repoId: number | undefined): Promise<RepoPolicy[]> {
  const rows = await db().$queryRaw<(Omit<RepoPolicy, "policy"> & { body: string })[]>`
    SELECT id, key, name, coalesce((
      SELECT body::text FROM policy_versions JOIN policies USING (repo_id, hash)
      WHERE repo_id = repos.id ORDER BY version DESC LIMIT 1
    ), '{}') AS body FROM repos WHERE id = coalesce(${repoId ?? null}::int, id)`;
  const policies = new Map<string, Policy>();
  return rows.map(({ body, ...repo }) => {
    const policy = policies.get(body) ??
      readPolicy(JSON.parse(body)).policy ?? { format: POLICY_FORMAT, rules: [] };
    policies.set(body, policy);
    return { ...repo, policy };
  });
}
