import { readPolicy, type Stage } from "@/core/policy";
import {
  compilePermissions,
  compileSettings,
  listRuleEntries,
  PERMISSION_LISTS,
  type Permissions,
} from "@/core/settings";
import { getPublished } from "@/features/policies";
import { db } from "@/server/database";
import { type ScopeQuery, selectRule } from "./export-policy";

export interface RuleLayers {
  rule: string;
  stage: Stage;
  /** Its native entries. With none, it rests on the hook alone. */
  native: string[];
  /** It has denied paths, which the sandbox also keeps from the programs that a command starts. */
  isSandboxed: boolean;
}

export interface Layers {
  rows: RuleLayers[];
  /** The native entries that earlier versions had and this one does not. */
  retired: Permissions;
}

/** Versions are read back this far for retired entries. */
const MAX_VERSIONS = 200;

/** Which layer covers each rule that is not off. */
export async function getLayers(repoId: number, { rule: ruleId, scope }: ScopeQuery): Promise<Layers> {
  const published = await getPublished(repoId);
  const rows = selectRule(published, ruleId)
    .rules.filter(({ stage }) => stage !== "off")
    .map((rule) => ({
      rule: rule.id,
      stage: rule.stage,
      native: compilePermissions({ format: 1, rules: [rule] }, scope).map(({ entry }) => entry),
      isSandboxed:
        rule.stage === "block" &&
        listRuleEntries(rule).some(({ kind }) => kind === "read" || kind === "write"),
    }));

  const versions = await db().policyVersion.findMany({
    where: { repoId },
    orderBy: { version: "desc" },
    take: MAX_VERSIONS,
    include: { policy: true },
  });
  const earlier = versions
    .flatMap(({ policy }) => readPolicy(policy.body).policy ?? [])
    .filter(({ rules }) => ruleId === undefined || rules.some(({ id }) => id === ruleId))
    .map((policy) => compileSettings(selectRule(policy, ruleId), scope).permissions);
  const current = compileSettings(published, scope).permissions;
  const retired: Permissions = {};
  for (const list of PERMISSION_LISTS) {
    const entries = new Set(earlier.flatMap((permissions) => permissions?.[list] ?? []));
    retired[list] = [...entries].filter((entry) => !current?.[list]?.includes(entry));
  }
  return { rows, retired };
}
