import type { HookEvent } from "@/core/events/schema";
import { ensureRepo } from "@/features/repos";
import { db } from "@/server/database";

/** A scope's values share one index entry, which Postgres limits to about 2,700 bytes. */
const MAX_FOLDER_LENGTH = 400;

interface ScopeValues {
  repoId: number;
  folder: string;
  branch: string;
}

const scopeKey = ({ repoId, folder, branch }: ScopeValues) => `${repoId}\0${folder}\0${branch}`;

export type Scopes = Awaited<ReturnType<typeof ensureScopes>>;

/** Adds the repositories and scopes that these events are the first to name. Returns look-ups for their ids. */
export async function ensureScopes(personId: number, events: HookEvent[]) {
  const repoIds = new Map<string, number>();
  for (const { repo } of events) if (!repoIds.has(repo.key)) repoIds.set(repo.key, await ensureRepo(repo));

  const valuesOf = ({ repo, folder, branch = "" }: HookEvent): ScopeValues => ({
    repoId: repoIds.get(repo.key) ?? 0,
    folder: folder.slice(0, MAX_FOLDER_LENGTH).toWellFormed(),
    branch: branch.toWellFormed(),
  });
  const wanted = new Map(events.map(valuesOf).map((values) => [scopeKey(values), values]));
  const findIds = async () => {
    const branches = [...new Set([...wanted.values()].map(({ branch }) => branch))];
    const where = { personId, repoId: { in: [...repoIds.values()] }, branch: { in: branches } };
    return new Map((await db().scope.findMany({ where })).map((scope) => [scopeKey(scope), scope.id]));
  };

  let ids = await findIds();
  const missing = [...wanted].filter(([key]) => !ids.has(key)).sort(([a], [b]) => (a < b ? -1 : 1));
  if (missing.length > 0) {
    await db().scope.createMany({
      data: missing.map(([, values]) => ({ ...values, personId })),
      skipDuplicates: true,
    });
    ids = await findIds();
  }
  return { repoIds, scopeIdOf: (event: HookEvent) => ids.get(scopeKey(valuesOf(event))) };
}
