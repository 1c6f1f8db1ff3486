import { db } from "@/server/database";
import { HIDDEN_PERSON, hiddenNames } from "@/server/hidden-names";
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
  // Who ran an edit, and on which branch, is a record of their work. Publishing is an act under their name.
  const isHidden = await hiddenNames.read();
  const rows: VersionRow[] = [
    ...published.map(({ version, hash, summary, reason, evidence, wasReady, author, createdAt }) => ({
      version,
      baseVersion: version - 1,
      hash,
      summary,
      reason,
      evidence,
      wasReady,
      author: isHidden && version === 1 ? HIDDEN_PERSON : author.name,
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
      author: isHidden ? HIDDEN_PERSON : person.name,
      createdAt: createdAt.toISOString(),
    })),
  ];
  return { rows: rows.sort((a, b) => b.createdAt.localeCompare(a.createdAt)) };
}
