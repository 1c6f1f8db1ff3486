import { STAGES, withStage } from "@/core/policy";
import { suggestSpelling } from "@/core/policy/suggest";
import { readSoundPolicy, updatePolicyFile } from "../install/policy-file";
import { describeKept, ProjectSettings } from "../install/project-settings";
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
    const kept = installs.flatMap((settings) => settings.apply(previous, next));

    const from = previous.rules.find(({ id }) => id === rule)?.stage ?? "off";
    const line =
      from === to
        ? `${rule} is already at ${to}.`
        : `${rule}: ${from} → ${to}. It applies from the next call.`;
    report(values.json, { rule, from, to, kept }, [line, ...kept.map(describeKept)]);
  },
};
