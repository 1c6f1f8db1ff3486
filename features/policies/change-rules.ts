import * as v from "valibot";
import { type Policy, ruleSchema, STAGES, withRule, withStage } from "@/core/policy";
import type { Actor } from "@/server/auth";
import { Refusal } from "@/server/errors";
import { idText, queryText } from "@/server/http";
import { readStored } from "./latest-version";
import { publish } from "./publish";

const reason = v.pipe(v.string(), v.trim(), v.nonEmpty("Say why, for the history"), v.maxLength(1000));

export const ruleParams = v.object({ id: idText, rule: queryText });
export const reasonSchema = v.object({ reason });
export const stageChangeSchema = v.object({ stage: v.picklist(STAGES), reason });
export const newRuleSchema = v.object({ rule: ruleSchema, reason });
export const restoreSchema = v.object({ hash: v.string(), reason });

const findRule = (policy: Policy, id: string) => policy.rules.find((rule) => rule.id === id);

/** Core's editing functions throw a sentence that is meant for the person. */
function orRefuse(status: number, edit: () => Policy): Policy {
  try {
    return edit();
  } catch (error) {
    throw error instanceof Error ? new Refusal(status, error.message) : error;
  }
}

export function setRuleStage(
  actor: Actor,
  repoId: number,
  ruleId: string,
  change: v.InferOutput<typeof stageChangeSchema>,
) {
  return publish(actor, repoId, change.reason, (latest) => ({
    policy: orRefuse(404, () => withStage(latest, ruleId, change.stage)),
    summary: `${ruleId}: ${findRule(latest, ruleId)?.stage ?? "off"} → ${change.stage}`,
  }));
}

export function createRule(
  actor: Actor,
  repoId: number,
  { rule, reason }: v.InferOutput<typeof newRuleSchema>,
) {
  return publish(actor, repoId, reason, (latest) => {
    if (findRule(latest, rule.id))
      throw new Refusal(409, `There is already a rule named ${rule.id}. Choose another name.`);
    return {
      policy: orRefuse(400, () => withRule(latest, rule)),
      summary: `Added ${rule.id} at ${rule.stage}`,
    };
  });
}

export function removeRule(actor: Actor, repoId: number, ruleId: string, why: string) {
  return publish(actor, repoId, why, (latest) => {
    if (!findRule(latest, ruleId)) throw new Refusal(404, `There is no rule "${ruleId}".`);
    return {
      policy: { ...latest, rules: latest.rules.filter(({ id }) => id !== ruleId) },
      summary: `Removed ${ruleId}`,
    };
  });
}

/** Publishes a policy from the history again: an earlier version, or one that was edited in git. */
export function restorePolicy(
  actor: Actor,
  repoId: number,
  { hash, reason }: v.InferOutput<typeof restoreSchema>,
) {
  return publish(actor, repoId, reason, async (_latest, transaction) => {
    const kept = await transaction.policy.findUnique({
      where: { repoId_hash: { repoId, hash } },
      include: { versions: { orderBy: { version: "asc" }, take: 1 } },
    });
    if (!kept) throw new Refusal(404, "This repository's history has no such policy.");
    const [earlier] = kept.versions;
    return {
      policy: readStored(kept.body),
      summary: earlier ? `Rolled back to version ${earlier.version}` : "Adopted an edit made in git",
    };
  });
}
