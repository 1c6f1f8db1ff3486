import * as v from "valibot";
import { ruleSchema, STAGES } from "@/core/policy";
import type { Actor } from "@/server/auth";
import { Refusal } from "@/server/errors";
import { idText, queryText } from "@/server/http";
import { type Change, changeSchema } from "./change";
import { getLatest, getRepo } from "./latest-version";
import { propose } from "./proposals";
import { addVersion, publishChange, withPolicyLocks } from "./publish";
import { planRestore } from "./restore";

const id = v.pipe(v.number(), v.integer(), v.minValue(1), v.maxValue(2 ** 31 - 1));
const reason = v.pipe(v.string(), v.trim(), v.nonEmpty("Say why, for the history"), v.maxLength(1000));

export const ruleParams = v.object({ id: idText, rule: queryText });
export const reasonSchema = v.object({ reason, baseVersion: v.optional(id) });
export const stageChangeSchema = v.object({ stage: v.picklist(STAGES), ...reasonSchema.entries });
export const newRuleSchema = v.object({ rule: ruleSchema, ...reasonSchema.entries });
export const restoreSchema = v.object({ hash: v.string(), ...reasonSchema.entries });
export const submissionSchema = v.object({
  repos: v.pipe(
    v.array(v.object({ id, baseVersion: v.optional(id) })),
    v.nonEmpty("Choose a repository"),
    v.maxLength(500),
  ),
  change: changeSchema,
  reason,
});

export function changeRule(
  actor: Actor,
  repoId: number,
  change: Change,
  { reason, baseVersion }: v.InferOutput<typeof reasonSchema>,
) {
  return withPolicyLocks([repoId], async (transaction) => ({
    version: await publishChange(transaction, { id: repoId, baseVersion }, change, {
      author: actor,
      reason,
    }),
  }));
}

export type Submitted = { rows: ({ repoId: number } & ({ version: number } | { proposalId: number }))[] };

/** An admin's change is published and a member's is proposed, in all of the repositories or in none. */
export function submitChange(
  actor: Actor,
  { repos, change, reason }: v.InferOutput<typeof submissionSchema>,
): Promise<Submitted> {
  return withPolicyLocks(
    repos.map((repo) => repo.id),
    async (transaction) => {
      const rows: Submitted["rows"] = [];
      const note = { author: actor, reason };
      for (const target of repos) {
        try {
          if (actor.role === "admin")
            rows.push({ repoId: target.id, version: await publishChange(transaction, target, change, note) });
          else rows.push({ repoId: target.id, proposalId: await propose(transaction, target, change, note) });
        } catch (error) {
          if (!(error instanceof Refusal) || repos.length === 1) throw error;
          throw new Refusal(
            error.status,
            `${(await getRepo(transaction, target.id)).name}: ${error.message} Nothing was changed.`,
          );
        }
      }
      return { rows };
    },
  );
}

/** Publishes a policy from the history again: an earlier version, or one that was edited in git. */
export function restorePolicy(
  actor: Actor,
  repoId: number,
  { hash, reason, baseVersion }: v.InferOutput<typeof restoreSchema>,
) {
  return withPolicyLocks([repoId], async (transaction) => {
    const latest = await getLatest(transaction, repoId);
    if (baseVersion !== undefined && baseVersion !== latest.version) {
      throw new Refusal(
        409,
        `Someone has published version ${latest.version} since. Look at it, then try again.`,
      );
    }
    const { policy, ...note } = await planRestore(transaction, latest, hash);
    return {
      version: await addVersion(transaction, latest, policy, { ...note, author: actor, reason }),
    };
  });
}
