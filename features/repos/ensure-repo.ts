import type { RepoIdentity } from "@/core/events/schema";
import { db, prepared, toJson } from "@/server/database";

/** The id of each repository by its key, adding those seen for the first time. */
export async function ensureRepos(repos: RepoIdentity[]): Promise<Map<string, number>> {
  const wanted = new Map(repos.map((repo) => [repo.key, repo]));
  async function findIds() {
    const known = await db().$queryRaw<{ key: string; id: number }[]>(prepared`
      SELECT key, id FROM repos WHERE key IN (SELECT json_array_elements_text(${toJson([...wanted.keys()])}::json))`);
    return new Map(known.map(({ key, id }) => [key, id]));
  }
  const ids = await findIds();
  if (ids.size === wanted.size) return ids;
  // One at a time, since two batches that add the same ones in another order would deadlock.
  for (const { key, name } of wanted.values())
    if (!ids.has(key)) await db().repo.createMany({ data: { key, name }, skipDuplicates: true });
  return findIds();
}

export async function ensureRepo(repo: RepoIdentity): Promise<number> {
  return (await ensureRepos([repo])).get(repo.key) ?? 0;
}
