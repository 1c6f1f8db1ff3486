import type { RepoIdentity } from "@/core/events/schema";
import { db } from "@/server/database";

/** Returns the repository's id, adding it on first sight. */
export async function ensureRepo({ key, name }: RepoIdentity): Promise<number> {
  const known = await db().repo.findUnique({ where: { key } });
  if (known) return known.id;
  await db().repo.createMany({ data: { key, name }, skipDuplicates: true });
  return (await db().repo.findUniqueOrThrow({ where: { key } })).id;
}
