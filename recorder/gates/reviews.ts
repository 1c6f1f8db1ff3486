import * as v from "valibot";
import { digest } from "@/core/claude-code";
import {
  countFindings,
  describeRun,
  type Findings,
  isConclusive,
  readFindings,
  type Report,
  REVIEW_FORMAT,
} from "@/core/gates";
import { type Gate, stageOfGate } from "@/core/policy";
import { nameOpen } from "./gate-memory";
import type { GateRunner } from "./gate-runner";

const texts = v.array(v.string());
const reviewSchema = v.object({ endedAt: v.number(), critical: texts, warning: texts, suggestion: texts });

const nameStart = ({ payload }: GateRunner) => `began-${digest(payload.agent_id ?? "")}`;

export function beginReview(runner: GateRunner): void {
  runner.memory.write(nameStart(runner), Date.now());
  runner.words.context.push(REVIEW_FORMAT);
}

/** Keeps a reviewer's findings in place of those of the reviews before it. One that ran beside it stands. */
export function keepReview(runner: GateRunner, gate: Gate): void {
  const { memory, payload, words } = runner;
  const review = payload.last_assistant_message ?? "";
  const findings = readFindings(review);
  if (!isConclusive(review, findings)) return;
  // One that was sent back, by this or another hook, is answering that and not reviewing again.
  if (payload.stop_hook_active && Object.values(findings).flat().length === 0) return;
  const beganAt = memory.read(nameStart(runner), v.number()) ?? Infinity;
  for (const name of memory.listOpen(gate.id))
    if ((memory.read(name, reviewSchema)?.endedAt ?? 0) <= beganAt) memory.forget(name);
  const name = nameOpen(gate.id, payload.agent_id ?? "");
  if (findings.critical.length > 0) memory.write(name, { ...findings, endedAt: Date.now() });
  else memory.forget(name);

  const report = reportOn(gate, findings);
  runner.record(report);
  if (report.run.stage !== "log") words.notices.push(describeRun(report));
}

/** The reviews whose critical findings no later one has cleared, as one failure. */
export function findOpenReview({ memory }: GateRunner, gate: Gate): Report | undefined {
  const reviews = memory.listOpen(gate.id).flatMap((name) => memory.read(name, reviewSchema) ?? []);
  const all = (severity: keyof Findings) => reviews.flatMap((review) => review[severity]);
  if (reviews.length === 0) return undefined;
  return reportOn(gate, {
    critical: all("critical"),
    warning: all("warning"),
    suggestion: all("suggestion"),
  });
}

function reportOn(gate: Gate, findings: Findings): Report {
  const result = findings.critical.length > 0 ? "failed" : "passed";
  return {
    gate,
    run: { on: gate.on, stage: stageOfGate(gate), result, durationMs: 0, findings: countFindings(findings) },
    detail: findings.critical.map((text) => `- Critical: ${text}`).join("\n"),
  };
}
