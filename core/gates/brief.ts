import { describeRule, type Policy, stageOfGate } from "../policy";
import type { Briefing } from "../protocol";
import { cutTo } from "./excerpt";
import { listRunning } from "./scope";

const MAX_RULES = 25;
const MAX_FILES = 5;

function section(heading: string, lines: string[], most: number): string[] {
  const more = lines.length > most ? [`- and ${lines.length - most} more`] : [];
  return lines.length > 0
    ? [heading, ...lines.slice(0, most).map((line) => `- ${cutTo(300, line)}`), ...more]
    : [];
}

/** What the agent is told at a session's start, so that it avoids what would be refused or would break. */
export function writeBrief(policy: Policy, fragileFiles: Briefing["fragileFiles"]): string {
  const rulesAt = (wanted: string) =>
    policy.rules
      .filter(({ stage }) => stage === wanted)
      .map((rule) => {
        const { title, why, instead, isBuiltin } = describeRule(rule);
        // A team's own message need not say what it is about.
        const subject = rule.message && !isBuiltin ? describeRule({ ...rule, message: undefined }).why : "";
        return [`${title}:`, subject, why, instead && `Instead: ${instead}`].filter(Boolean).join(" ");
      });
  const gates = listRunning(policy)
    .filter((gate) => gate.run && gate.on !== "session-start" && stageOfGate(gate) === "block")
    .map(({ on, run, cwd }) => `On ${on}: ${run}${cwd ? ` (in ${cwd})` : ""}`);
  const files = fragileFiles
    .slice(0, MAX_FILES)
    .map(({ path, breaks, edits }) => `${path} (breaks: ${breaks}, edits: ${edits})`);
  return [
    ...section(
      "Edits to these files have broken checks most often. Run the checks after changing one:",
      files,
      MAX_FILES,
    ),
    ...section("Hookline blocks these in this repository:", rulesAt("block"), MAX_RULES),
    ...section("These need a person's approval:", rulesAt("ask"), MAX_RULES),
    ...section("These checks must pass:", gates, MAX_RULES),
  ].join("\n");
}
