import * as v from "valibot";
import { digest } from "@/core/claude-code";
import { compileScope, type Due, listScope, type Report } from "@/core/gates";
import type { Gate } from "@/core/policy";
import { attempt } from "../errors";
import { readText, writePrivate } from "../machine/files";
import { privatePath } from "../machine/private-folder";
import { type GateRunner, isAffected } from "./gate-runner";
import { recheckEdits } from "./on-edit";
import { findOpenReview, keepReview } from "./reviews";
import { Tries } from "./tries";
import { fingerprintOf, listChangedFrom, takeSnapshot } from "./work-tree";

export const START_COMMIT = "start-commit";

/** The closing gates, of the agent or of a subagent. */
export async function runStopGates(runner: GateRunner, { gates }: Due): Promise<void> {
  const { root, memory, payload } = runner;
  const tries = new Tries(runner);
  const conclude = (report: Report, fingerprint?: string) => {
    tries.weigh(report, fingerprint);
    // A review was recorded when it ended.
    if (!report.gate.review || report.run.gaveUp) runner.record(report);
  };

  for (const gate of gates) {
    if (gate.on === "edit") (await recheckEdits(runner, gate)).forEach((report) => conclude(report));
    else if (gate.review && payload.hook_event_name === "SubagentStop") keepReview(runner, gate);
    else if (gate.review) {
      const open = findOpenReview(runner, gate);
      const fingerprint = digest(open?.detail ?? "");
      if (open && !tries.isSettled(gate, fingerprint)) conclude(open, fingerprint);
    }
  }

  const checks = gates.filter((gate) => gate.run && gate.on !== "edit");
  const before = checks.length > 0 ? takeSnapshot(root) : undefined;
  const startCommit = memory.read(START_COMMIT, v.string());
  let changed: (string[] | undefined)[] | undefined;
  const listChanged = () =>
    (changed ??= [...new Set([startCommit, undefined])].map((commit) => listChangedFrom(root, commit)));
  const passed: Gate[] = [];
  for (const gate of checks) {
    const fingerprint = fingerprintOf(before, compileScope(gate));
    const hasPassed =
      gate.on === "stop" &&
      fingerprint !== undefined &&
      attempt(() => readText(passOf(root, gate))) === fingerprint;
    // A failure that was mended by undoing the edit leaves nothing changed, and still needs its pass.
    const failing = `failing-${digest(gate.id)}`;
    const isFailing = memory.read(failing, v.boolean());
    if (!isFailing && (hasPassed || !isAffected(gate, listChanged))) continue;
    if (tries.isSettled(gate, fingerprint)) continue;
    const report = await runner.run(gate);
    memory.write(failing, report.run.result === "failed");
    conclude(report, fingerprint);
    if (report.run.result === "passed" && gate.on === "stop") passed.push(gate);
  }
  tries.finish();

  // What the gates left behind, such as reports, is no change. An edit to a tracked file meanwhile is one.
  const untracked = passed.length > 0 && takeSnapshot(root)?.untracked;
  if (!before || !untracked) return;
  for (const gate of passed) {
    const fingerprint = fingerprintOf({ ...before, untracked }, compileScope(gate)) ?? "";
    attempt(() => writePrivate(passOf(root, gate), fingerprint));
  }
}

/** A pass holds for every session in a checkout, and for that very command. */
function passOf(root: string, gate: Gate): string {
  return privatePath("gates", `${digest(root, gate.run ?? "", gate.cwd ?? "", ...listScope(gate))}.passed`);
}
