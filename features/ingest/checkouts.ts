import type { HookEvent } from "@/core/events/schema";
import { groupBy } from "@/core/group-by";
import { prepared, toJson, type Statements } from "@/server/database";

/** Keeps what a machine last reported from each repository. An event that arrives late changes nothing. */
export async function noteCheckouts(
  transaction: Statements,
  tokenId: number,
  events: HookEvent[],
  repoIds: Map<string, number>,
): Promise<void> {
  const newestFirst = events
    .filter(({ isImported, kind }) => !isImported && kind !== "usage")
    .sort((a, b) => b.at - a.at);
  await notePause(transaction, tokenId, newestFirst.find(isSwitch));
  const work = newestFirst.filter((event) => !isSwitch(event));
  const rows = [...groupBy(work, ({ repo }) => repoIds.get(repo.key))].map(([repoId, own]) => {
    const [last, start] = [own[0], own.find(({ kind }) => kind === "session-start")];
    return {
      token_id: tokenId,
      repo_id: repoId,
      last_at: last && new Date(last.at),
      policy_hash: last?.policyHash,
      branch: last?.branch,
      started_at: start && new Date(start.at),
      problems: start?.problems,
    };
  });
  await transaction.$executeRaw(prepared`
    INSERT INTO checkouts AS known SELECT * FROM json_populate_recordset(NULL::checkouts, ${toJson(rows)}::json) ORDER BY repo_id
    ON CONFLICT (token_id, repo_id) DO UPDATE SET
      last_at = greatest(known.last_at, excluded.last_at),
      policy_hash = CASE WHEN excluded.last_at >= known.last_at THEN excluded.policy_hash ELSE known.policy_hash END,
      branch = CASE WHEN excluded.last_at >= known.last_at THEN excluded.branch ELSE known.branch END,
      started_at = greatest(known.started_at, excluded.started_at),
      problems = CASE WHEN excluded.started_at >= coalesce(known.started_at, '-infinity') THEN excluded.problems ELSE known.problems END`);
}

const isSwitch = ({ kind }: HookEvent) => kind === "pause" || kind === "resume";

async function notePause(
  transaction: Statements,
  tokenId: number,
  event: HookEvent | undefined,
): Promise<void> {
  if (!event) return;
  await transaction.$executeRaw(prepared`
    INSERT INTO machine_pauses AS known VALUES (${tokenId}, ${new Date(event.at)}, ${event.kind === "pause"})
    ON CONFLICT (token_id) DO UPDATE SET at = excluded.at, is_paused = excluded.is_paused WHERE excluded.at >= known.at`);
}
