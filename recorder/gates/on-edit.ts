import { join } from "node:path";
import * as v from "valibot";
import { compileScope, describeForModel, describeForPerson, type Due, type Report } from "@/core/gates";
import { displayPath, isInRepo } from "@/core/paths";
import type { Gate } from "@/core/policy";
import { realPath, statOf } from "../machine/files";
import { nameOpen } from "./gate-memory";
import type { GateRunner } from "./gate-runner";
import { listWrittenSince } from "./work-tree";

/** Between a command's end and this process's start, and for file systems with coarse clocks. */
const CLOCK_SLACK_MS = 1000;

export async function runEditGates(
  runner: GateRunner,
  { gates, paths = [], hasUnnamedPaths }: Due,
): Promise<void> {
  const { root, payload, words } = runner;
  const startedAt = performance.timeOrigin - (payload.duration_ms ?? 0) - CLOCK_SLACK_MS;
  const edited = new Set([...paths, ...(hasUnnamedPaths ? listWrittenSince(root, startedAt) : [])]);
  for (const gate of gates) {
    for (const report of await runOnFiles(runner, gate, [...edited].sort().filter(compileScope(gate)))) {
      runner.record(report);
      if (!runner.isWorthTelling(report)) continue;
      words.notices.push(describeForPerson(report));
      if (isHolding(report))
        words.holds.push(describeForModel(report, "The edit was made. Fix this before going on."));
      else words.context.push(describeForModel(report));
    }
  }
}

/** Runs a blocking gate again on the files that it failed on. */
export function recheckEdits(runner: GateRunner, gate: Gate): Promise<Report[]> {
  const { memory } = runner;
  const paths = memory.listOpen(gate.id).flatMap((name) => memory.read(name, v.string()) ?? []);
  return runOnFiles(runner, gate, paths);
}

export function isHolding({ run }: Report): boolean {
  return run.result === "failed" && run.stage === "block";
}

async function runOnFiles(runner: GateRunner, gate: Gate, paths: string[]): Promise<Report[]> {
  const reports: Report[] = [];
  for (const path of paths) {
    const report = isOwnFile(runner, path)
      ? await runner.run(gate, { path, spentMs: reports.reduce((sum, { run }) => sum + run.durationMs, 0) })
      : undefined;
    if (report && isHolding(report)) runner.memory.write(nameOpen(gate.id, path), path);
    else runner.memory.forget(nameOpen(gate.id, path));
    if (!report) continue;
    reports.push(report);
    // The other files would fare no better.
    if (report.run.result === "timeout" || report.run.result === "missing") break;
  }
  return reports;
}

/** A link may lead out of the repository. */
export function isOwnFile({ root, context }: GateRunner, path: string): boolean {
  const real = realPath(join(root, path));
  return !!statOf(real)?.isFile() && isInRepo(displayPath(real, { ...context.place, root: realPath(root) }));
}
