import { db } from "@/server/database";
import { getRepo } from "./latest-version";

export interface VersionRow {
  /** Null for a policy that was seen on a machine and never published. */
  version: number | null;
  hash: string;
  summary: string;
  reason: string | null;
  author: string;
  createdAt: string;
}

export interface History {
  rows: VersionRow[];
  /** The policy that judged the repository's latest event: published is not yet enforced. */
  lastSeenHash: string | null;
}

export async function listVersions(repoId: number): Promise<History> {
  await getRepo(db(), repoId);
  const published = await db().policyVersion.findMany({
    where: { repoId },
    orderBy: { version: "desc" },
    include: { author: { select: { name: true } } },
  });
  const seen = await db().policy.findMany({
    where: { repoId, versions: { none: {} } },
    select: { hash: true, branch: true, createdAt: true, person: { select: { name: true } } },
  });
  const rows: VersionRow[] = [
    ...published.map(({ version, hash, summary, reason, author, createdAt }) => ({
      version,
      hash,
      summary,
      reason,
      author: author.name,
      createdAt: createdAt.toISOString(),
    })),
    ...seen.map(({ hash, branch, person, createdAt }) => ({
      version: null,
      hash,
      summary: branch ? `Edited in git, seen on ${branch}` : "Edited in git",
      reason: null,
      author: person.name,
      createdAt: createdAt.toISOString(),
    })),
  ];
  const [last] = await db().$queryRaw<{ hash: string | null }[]>`
    SELECT policy_hash AS hash FROM events
    WHERE at > now() - interval '30 days' AND scope_id IN (SELECT id FROM scopes WHERE repo_id = ${repoId})
    ORDER BY at DESC LIMIT 1`;
  return {
    rows: rows.sort((a, b) => b.createdAt.localeCompare(a.createdAt)),
    lastSeenHash: last?.hash ?? null,
  };
}
