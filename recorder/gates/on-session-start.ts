import { join } from "node:path";
import * as v from "valibot";
import {
  compileAnyPath,
  cutTo,
  describeForModel,
  describeForPerson,
  type Due,
  fitsName,
  type Report,
  writeBrief,
} from "@/core/gates";
import { displayPath } from "@/core/paths";
import { type Gate, listPatterns, stageOfGate } from "@/core/policy";
import { redact } from "@/core/redaction";
import { attempt } from "../errors";
import { ProjectSettings } from "../install/project-settings";
import { readText } from "../machine/files";
import { readBriefing } from "./briefing";
import { type GateRunner, isAffected } from "./gate-runner";
import { isOwnFile } from "./on-edit";
import { START_COMMIT } from "./on-stop";
import { askGit, listChangedFrom } from "./work-tree";

const MAX_CONTEXT_LENGTH = 8000;

export async function runSessionStartGates(runner: GateRunner, { gates }: Due): Promise<void> {
  const { root, memory, project, words } = runner;
  if (!memory.read(START_COMMIT, v.string())) {
    const commit = askGit(root, "rev-parse", "HEAD")?.[0]?.trim();
    if (commit) memory.write(START_COMMIT, commit);
  }
  const { policy, problems } = project;
  const isBehind = (settings: ProjectSettings) =>
    policy && problems.length === 0 && settings.isBehindGates(policy);
  if (attempt(() => ProjectSettings.findAll(project.root).some(isBehind))) runner.adviseInit();

  for (const gate of gates.filter((each) => isForThisSession(runner, each))) {
    const report = gate.run ? await runner.run(gate) : readContext(runner, gate);
    runner.record(report);
    const text = report.run.result === "passed" ? report.output.trim() : "";
    if (text) {
      const heading = [`Context from Hookline gate ${gate.id}.`, gate.message].filter(Boolean).join(" ");
      words.context.push(
        `${heading}\n${cutTo(MAX_CONTEXT_LENGTH, redact(text.slice(0, 2 * MAX_CONTEXT_LENGTH)))}`,
      );
    } else if (runner.isWorthTelling(report)) {
      // A session's start cannot be blocked.
      words.notices.push(describeForPerson(report));
      words.context.push(describeForModel(report));
    }
  }
}

function isForThisSession({ payload, context: { place }, root }: GateRunner, gate: Gate): boolean {
  const readUser = () =>
    ["user.name", "user.email"].flatMap((key) => askGit(root, "config", "-z", key) ?? []);
  return (
    fitsName(gate.source, [payload.source ?? ""]) &&
    compileAnyPath(listPatterns(gate.folder))(displayPath(place.cwd, place)) &&
    (!gate.user || fitsName(gate.user, readUser())) &&
    isAffected(gate, () => [listChangedFrom(root)])
  );
}

/** A gate with a `file` or a `brief`. */
function readContext(runner: GateRunner, gate: Gate): Report & { output: string } {
  const { root, project } = runner;
  const startedAt = performance.now();
  const path = join(gate.cwd ?? "", gate.file ?? "");
  // The server's paths come from other people's machines, so only the names of real files reach the model.
  const listFragile = () =>
    readBriefing(project)?.fragileFiles.filter((file) => isOwnFile(runner, file.path)) ?? [];
  const output = gate.brief
    ? project.policy && writeBrief(project.policy, listFragile())
    : attempt(() => (isOwnFile(runner, path) ? readText(join(root, path)) : undefined));
  const result = output === undefined ? "missing" : "passed";
  const durationMs = Math.round(performance.now() - startedAt);
  return {
    gate,
    run: { on: gate.on, stage: stageOfGate(gate), result, durationMs },
    detail: `There is no ${path} in the repository.`,
    output: output ?? "",
  };
}
