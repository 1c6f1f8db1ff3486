import type { HookEvent } from "@/core/events/schema";
import type { Acknowledgement, Batch } from "@/core/protocol";
import { storeReport } from "@/features/coverage";
import { loadTeamRedaction } from "@/features/redaction";
import { ensureRepos } from "@/features/repos";
import type { Actor } from "@/server/auth";
import { db, idArray, prepared } from "@/server/database";
import { advancePulse } from "./pulse";
import { listRepoKeys, readBatch } from "./read-batch";
import { storeEvents } from "./store-events";

/** Resolves only after the commit, since the recorder deletes what is acknowledged. */
export async function ingestBatch(
  actor: Actor,
  { batch, machine, events: inputs }: Batch,
): Promise<Acknowledgement> {
  const { length } = inputs;
  const redaction = await loadTeamRedaction(listRepoKeys(inputs));
  // Emptied, since the request would keep them alive, and the collector copying them, until the commit.
  const { events, rejections } = await readBatch(inputs.splice(0), Date.now(), redaction.redact);
  const repoIds = await ensureRepos(events.map(({ repo }) => repo));
  const stored = await storeEvents(actor, events, repoIds, redaction);
  await storeReport(actor, machine);
  if (events.length > 0) await advancePulse();
  return {
    batch,
    stored,
    duplicate: length - stored - rejections.length,
    rejected: rejections.length,
    rejections,
    unknownPolicies: await findUnknownPolicies(events, repoIds),
  };
}

async function findUnknownPolicies(events: HookEvent[], repoIds: Map<string, number>) {
  const used = new Map<string, { repo: string; hash: string }>();
  // Oldest first, because a repository's first upload becomes its version 1.
  for (const { repo, policyHash: hash } of events)
    if (hash) used.set(`${repoIds.get(repo.key)}:${hash}`, { repo: repo.key, hash });
  const known = await db().$queryRaw<{ repoId: number; hash: string }[]>(prepared`
    SELECT repo_id AS "repoId", hash FROM policies
    WHERE repo_id = ANY (${idArray([...repoIds.values()])}) AND hash = ANY (${[...used.values()].map(({ hash }) => hash)}::text[])`);
  for (const { repoId, hash } of known) used.delete(`${repoId}:${hash}`);
  return [...used.values()];
}
