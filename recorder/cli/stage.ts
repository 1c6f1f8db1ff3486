import { STAGES, withStage } from "@/core/policy";
import { suggestSpelling } from "@/core/policy/suggest";
import { applyToAll, describeEntryChanges } from "../install/native-entries";
import { readSoundPolicy, updatePolicyFile } from "../install/policy-file";
import { ProjectSettings } from "../install/project-settings";
import { HOW_TO_ADOPT } from "../project/policy-status";
import { rememberPolicy } from "../project/policy-store";
import { openProject } from "../project/project";
import { type Command, readArgs, requireProject, UsageError } from "./command";
import { report } from "./terminal";

export const stage: Command = {
  usage: `RULE ${STAGES.join("|")} [--json]`,
  summary: "Change a rule's stage, and its native permissions with it. Works offline.",
  run(args) {
    const { values, positionals } = readArgs(args, { json: { type: "boolean" } }, 2);
    const [rule, name] = positionals;
    if (rule === undefined || name === undefined) throw new UsageError("Name a rule and a stage.");
    const to = STAGES.find((candidate) => candidate === name);
    if (!to) throw new UsageError(`There is no stage "${name}".${suggestSpelling(name, STAGES)}`);

    const { root } = requireProject();
    const previous = readSoundPolicy(root) ?? { format: 1, rules: [] };
    const next = withStage(previous, rule, to);
    const installs = ProjectSettings.findAll(root);
    updatePolicyFile(root, next);
    const entries = applyToAll(installs, previous, next);
    rememberPolicy(openProject(root));

    const from = previous.rules.find(({ id }) => id === rule)?.stage ?? "off";
    const wereOutOfLine = entries.added.length + entries.removed.length > 0;
    report(values.json, { rule, from, to, ...entries }, [
      from === to
        ? `${rule} is already at ${to}.${wereOutOfLine ? " The settings were brought in line with the policy." : ""}`
        : `${rule}: ${from} → ${to}. It applies from the next call.`,
      ...describeEntryChanges(entries),
      ...(from !== to && next.server ? [`This edit is local until you ${HOW_TO_ADOPT}.`] : []),
    ]);
  },
};
