import { groupBy } from "@/core/group-by";
import type { Policy, PolicyRule, Stage } from "@/core/policy";
import { listPatterns, MATCHERS } from "@/core/policy/schema";
import type { Transaction } from "@/server/database";

/** Where a published rule or gate stands, and which events may speak for it. */
export interface Standing {
  repoId: number;
  rule: string;
  stage: Stage;
  stageSince: Date;
  /** The later of the last change of stage and the last change of matcher. */
  evidenceSince: Date;
  /** As `evidenceSince`, but null since version 1, which was in use before the server first saw it. */
  hitsSince: Date | null;
  /** Policies in which the rule matches something else. A machine may still run one. */
  staleHashes: string[];
}

/** What a rule matches, without its stage and its words. */
export function matcherOf(rule: PolicyRule | undefined): string | undefined {
  return (
    rule &&
    JSON.stringify(
      [rule, ...(rule.except ?? [])].map((part) => MATCHERS.map((name) => listPatterns(part[name]))),
    )
  );
}

type ListItems = (policy: Policy) => { id: string; stage: Stage; matcher: string | undefined }[];

const listRules: ListItems = ({ rules }) => rules.map((rule) => ({ ...rule, matcher: matcherOf(rule) }));

/** Derived from the versions, so that it cannot disagree with them. */
export async function listStandings(
  client: Transaction,
  repoId: number | undefined,
  listItems = listRules,
): Promise<Standing[]> {
  const versions = await client.policyVersion.findMany({
    where: { repoId },
    orderBy: { version: "desc" },
    select: { repoId: true, version: true, hash: true, createdAt: true },
  });
  const stored = await client.policy.findMany({
    where: { repoId },
    select: { repoId: true, hash: true, body: true },
  });
  const policiesOf = groupBy(stored, (policy) => policy.repoId);

  return [...groupBy(versions, (version) => version.repoId)].flatMap(([id, newestFirst]) => {
    const rulesOf = new Map(
      policiesOf
        .get(id)
        ?.map(({ hash, body }) => [hash, new Map(listItems(body as Policy).map((rule) => [rule.id, rule]))]),
    );
    const [latest] = newestFirst;
    if (!latest) return [];
    return [...(rulesOf.get(latest.hash)?.values() ?? [])].map((rule) => {
      const ruleIn = (hash: string) => rulesOf.get(hash)?.get(rule.id);
      const staleHashes = [...rulesOf.keys()].filter(
        (hash) => ruleIn(hash) && ruleIn(hash)?.matcher !== rule.matcher,
      );
      const firstOfRun = (isSame: (hash: string) => boolean) => {
        const changedAt = newestFirst.findIndex(({ hash }) => !isSame(hash));
        return newestFirst.at(changedAt < 0 ? -1 : changedAt - 1) ?? latest;
      };
      const hasStage = (hash: string) => ruleIn(hash)?.stage === rule.stage;
      const evidenceFrom = firstOfRun((hash) => hasStage(hash) && !staleHashes.includes(hash));
      return {
        repoId: id,
        rule: rule.id,
        stage: rule.stage,
        stageSince: firstOfRun(hasStage).createdAt,
        evidenceSince: evidenceFrom.createdAt,
        hitsSince: evidenceFrom.version === 1 ? null : evidenceFrom.createdAt,
        staleHashes,
      };
    });
  });
}
