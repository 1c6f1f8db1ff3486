import * as v from "valibot";
import { digest } from "@/core/claude-code";
import { compileScope, type Due, listScope, type Report } from "@/core/gates";
import type { Gate } from "@/core/policy";
import { GateMemory } from "./gate-memory";
import { type GateRunner, isAffected } from "./gate-runner";
import { recheckEdits } from "./on-edit";
import { findOpenReview, keepReview } from "./reviews";
import { Tries } from "./tries";
import { fingerprintOf, listChangedFrom, takeSnapshot } from "./work-tree";

export const START_COMMIT = "start-commit";

/** What every session on this machine may rely on. */
const sharedPasses = new GateMemory("all sessions");

/** The closing gates, of the agent or of a subagent. */
export async function runStopGates(runner: GateRunner, due: Due): Promise<void> {
  const { root, memory, payload } = runner;
  // An agent that may only plan can fix nothing.
  const canFix = payload.permission_mode !== "plan";
  const isHandOff = payload.hook_event_name === "SubagentStop";
  const gates = due.gates.filter((gate) => canFix || (gate.review && isHandOff));
  const startCommit = memory.read(START_COMMIT, v.string());
  let changed: (string[] | undefined)[] | undefined;
  const listChanged = () =>
    (changed ??= [...new Set([startCommit, undefined])].map((commit) => listChangedFrom(root, commit)));
  const tries = new Tries(runner);
  const conclude = (report: Report, fingerprint?: string) => {
    tries.weigh(report, fingerprint);
    // A review was recorded when it ended.
    if (!report.gate.review || report.run.gaveUp) runner.record(report);
  };

  for (const gate of gates) {
    if (gate.on === "edit") (await recheckEdits(runner, gate)).forEach((report) => conclude(report));
    else if (gate.review && isHandOff) {
      // A fix may have undone every change, and its review must still clear the findings.
      if (memory.listOpen(gate.id).length > 0 || isAffected(gate, listChanged)) keepReview(runner, gate);
    } else if (gate.review) {
      const open = findOpenReview(runner, gate);
      const fingerprint = digest(open?.detail ?? "");
      if (open && !tries.isSettled(gate, fingerprint)) conclude(open, fingerprint);
    }
  }

  const checks = gates.filter((gate) => gate.run && gate.on !== "edit");
  const before = checks.length > 0 ? takeSnapshot(root) : undefined;
  const passed: Gate[] = [];
  for (const gate of checks) {
    const fingerprint = fingerprintOf(before, compileScope(gate));
    const hasPassed =
      gate.on === "stop" &&
      fingerprint !== undefined &&
      [sharedPasses, memory].some((kept) => kept.read(namePass(root, gate), v.string()) === fingerprint);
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

  const untracked = passed.length > 0 && takeSnapshot(root)?.untracked;
  if (!before || !untracked) return;
  for (const gate of passed) {
    const [name, isInScope] = [namePass(root, gate), compileScope(gate)];
    sharedPasses.write(name, fingerprintOf(before, isInScope));
    // What the gates left behind, such as reports, is no change to this session. It may be another one's work.
    memory.write(name, fingerprintOf({ ...before, untracked }, isInScope));
  }
}

/** A pass holds in one checkout, and for that very command. */
function namePass(root: string, gate: Gate): string {
  return `passed-${digest(root, gate.run ?? "", gate.cwd ?? "", ...listScope(gate))}`;
}
