import {
  type Gate,
  GATE_STAGES,
  type Policy,
  type Stage,
  stageOfGate,
  STAGES,
  withGate,
  withStage,
} from "@/core/policy";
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
  usage: `RULE|GATE ${STAGES.join("|")} [--gate] [--json]`,
  summary: "Change the stage of a rule or a gate, and Claude Code's settings with it. Works offline.",
  run(args) {
    const { values, positionals } = readArgs(
      args,
      { gate: { type: "boolean" }, json: { type: "boolean" } },
      2,
    );
    const [rule, name] = positionals;
    if (rule === undefined || name === undefined) throw new UsageError("Name a rule or a gate, and a stage.");
    const to = STAGES.find((candidate) => candidate === name);
    if (!to) throw new UsageError(`There is no stage "${name}".${suggestSpelling(name, STAGES)}`);

    const { root } = requireProject();
    const previous = readSoundPolicy(root) ?? { format: 1, rules: [] };
    const gate = findGate(previous, rule, values.gate);
    const next = gate ? withGateStage(previous, gate, to) : withStage(previous, rule, to);
    const installs = ProjectSettings.findAll(root);
    updatePolicyFile(root, next);
    const entries = applyToAll(installs, previous, next);
    rememberPolicy(openProject(root));

    const from = gate ? stageOfGate(gate) : (previous.rules.find(({ id }) => id === rule)?.stage ?? "off");
    const wereOutOfLine = entries.added.length + entries.removed.length > 0;
    report(values.json, { [gate ? "gate" : "rule"]: rule, from, to, ...entries }, [
      from === to
        ? `${rule} is already at ${to}.${wereOutOfLine ? " The settings were brought in line with the policy." : ""}`
        : `${rule}: ${from} → ${to}. It applies from the next call.`,
      ...describeEntryChanges(entries),
      ...(from !== to && next.server ? [`This edit is local until you ${HOW_TO_ADOPT}.`] : []),
    ]);
  },
};

/** Where a rule has the same id, the gate is meant only if that is said. */
function findGate({ rules, gates = [] }: Policy, name: string, isMeant = false): Gate | undefined {
  const gate = gates.find(({ id }) => id === name);
  if (isMeant && !gate)
    throw new Error(
      `There is no gate "${name}".${suggestSpelling(
        name,
        gates.map(({ id }) => id),
      )}`,
    );
  return isMeant || !rules.some(({ id }) => id === name) ? gate : undefined;
}

function withGateStage(policy: Policy, gate: Gate, to: Stage): Policy {
  const allowed = GATE_STAGES.find((candidate) => candidate === to);
  if (!allowed) throw new UsageError(`A gate's stage is one of ${GATE_STAGES.join(", ")}.`);
  return withGate(policy, { ...gate, stage: allowed });
}
