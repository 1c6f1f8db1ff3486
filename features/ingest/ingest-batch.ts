import type { HookEvent } from "@/core/events/schema";
import type { Acknowledgement, Batch } from "@/core/protocol";
import { addDueSegments } from "@/features/analytics";
import { storeReport } from "@/features/coverage";
import { loadTeamRedaction } from "@/features/redaction";
import { ensureRepos } from "@/features/repos";
import type { Actor } from "@/server/auth";
import { db, prepared, toJson } from "@/server/database";
import { ensurePartitions } from "./partitions";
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
  const [repoIds, unknownPolicies] = await Promise.all([
    ensureRepos(events.map(({ repo }) => repo)),
    findUnknownPolicies(events),
    ensurePartitions(events),
  ]);
  const { stored, grownIds } = await storeEvents(actor, events, repoIds, redaction);
  await Promise.all([
    storeReport(actor, machine),
    length > rejections.length && advancePulse(),
    addDueSegments(grownIds),
  ]);
  return {
    batch,
    stored,
    duplicate: length - stored - rejections.length,
    rejected: rejections.length,
    rejections,
    unknownPolicies,
  };
}

async function findUnknownPolicies(events: HookEvent[]) {
  const used = new Map<string, { repo: string; hash: string }>();
  // Oldest first, because a repository's first upload becomes its version 1.
  for (const { repo, policyHash: hash } of events)
    if (hash) used.set(`${hash} ${repo.key}`, { repo: repo.key, hash });
  const known = await db().$queryRaw<{ repo: string; hash: string }[]>(prepared`
    SELECT * FROM json_to_recordset(${toJson([...used.values()])}::json) AS used (repo text, hash text)
    WHERE EXISTS (SELECT FROM policies WHERE repo_id = (SELECT id FROM repos WHERE key = repo) AND hash = used.hash OFFSET 0)`);
  for (const { repo, hash } of known) used.delete(`${hash} ${repo}`);
  return [...used.values()];
}
