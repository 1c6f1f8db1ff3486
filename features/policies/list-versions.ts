import { db } from "@/server/database";
import { getRepo } from "./latest-version";

export interface VersionRow {
  /** Null for a policy that was seen on a machine and never published. */
  version: number | null;
  /** The version that it was made from. */
  baseVersion: number;
  hash: string;
  summary: string;
  reason: string | null;
  /** For a promotion: its evidence at the time, and whether that was enough. */
  evidence: string | null;
  wasReady: boolean | null;
  author: string;
  createdAt: string;
}

export async function listVersions(repoId: number): Promise<{ rows: VersionRow[] }> {
  await getRepo(db(), repoId);
  const published = await db().policyVersion.findMany({
    where: { repoId },
    orderBy: { version: "desc" },
    include: { author: { select: { name: true } } },
  });
  const seen = await db().policy.findMany({
    where: {
      repoId,
      versions: { none: {} },
      hash: { notIn: published.flatMap(({ adoptedHash }) => adoptedHash ?? []) },
    },
    select: {
      hash: true,
      branch: true,
      baseVersion: true,
      createdAt: true,
      person: { select: { name: true } },
    },
  });
  const rows: VersionRow[] = [
    ...published.map(({ version, hash, summary, reason, evidence, wasReady, author, createdAt }) => ({
      version,
      baseVersion: version - 1,
      hash,
      summary,
      reason,
      evidence,
      wasReady,
      author: author.name,
      createdAt: createdAt.toISOString(),
    })),
    ...seen.map(({ hash, branch, baseVersion, person, createdAt }) => ({
      version: null,
      baseVersion: baseVersion ?? 1,
      hash,
      summary: branch ? `Edited in git, seen on ${branch}` : "Edited in git",
      reason: null,
      evidence: null,
      wasReady: null,
      author: person.name,
      createdAt: createdAt.toISOString(),
    })),
  ];
  return { rows: rows.sort((a, b) => b.createdAt.localeCompare(a.createdAt)) };
}
