import { type Policy, withRule } from "@/core/policy";
import { adoptEntries } from "@/core/settings";
import { ProjectSettings } from "../install/project-settings";
import { ownCommand } from "../machine/own-command";
import { installPaths } from "../project/install-paths";
import { confirm, countOf, hasTerminal, print } from "./terminal";

/** Offers the team's own `deny` and `ask` entries as rules. The hint is for the end of `init`. */
export async function offerNativeEntries(
  root: string,
  previous: Policy | undefined,
  policy: Policy,
  isAccepted = false,
): Promise<{ policy: Policy; hint: string[] }> {
  const entries = new ProjectSettings(root, "project").listTeamEntries(previous);
  const { adopted, skipped } = adoptEntries(policy, entries);
  const offer = `.claude/settings.json has ${countOf(adopted.length, "native permission")} that Hookline could count as rules.`;
  const command = `${ownCommand(installPaths(root).bundle)} init --adopt-native`;
  const declined = { policy, hint: adopted.length > 0 ? [`${offer} Run: ${command}`] : [] };
  const lines = adopted.map(({ entry, rule }) => `  ${entry} → ${rule.id} (${rule.stage})`);
  if (!isAccepted) {
    if (adopted.length === 0 || !hasTerminal()) return declined;
    print(offer, ...lines);
    if (!(await confirm("Add these rules? Your entries stay as they are."))) return { policy, hint: [] };
  }
  return {
    policy: adopted.reduce((current, { rule }) => withRule(current, rule), policy),
    hint: [
      `Added ${countOf(adopted.length, "rule")} for your native permissions, which stay as they are.`,
      ...(isAccepted ? lines : []),
      ...skipped.map(({ entry }) => `  ${entry} has no rule: none can match exactly what it does.`),
    ],
  };
}
