import type { GateRun } from "../events/schema";
import type { Gate } from "../policy";
import { redact } from "../redaction";
import { cutTo } from "./excerpt";

/** A run, with what the model may be shown of it. That text is not recorded. */
export interface Report {
  gate: Gate;
  run: GateRun;
  detail: string;
}

/** One line, for the person and the model. */
export function describeRun({ gate, run }: Pick<Report, "gate" | "run">): string {
  const name = `Hookline gate ${gate.id}`;
  const where = run.path === undefined ? "" : ` on ${JSON.stringify(run.path)}`;
  if (run.findings) {
    const { critical, warning, suggestion } = run.findings;
    return `${name}: the review has ${critical} critical, ${warning} warning and ${suggestion} suggestion findings.`;
  }
  switch (run.result) {
    case "passed":
      return `${name} passed${where}.`;
    case "failed":
      return `${name} failed${where} (exit code ${run.exitCode}).`;
    case "timeout":
      return `${name} timed out${where} after ${Math.round(run.durationMs / 1000)} s and was ended. That is not a failed check.`;
    case "missing":
      return `${name} could not run: ${gate.file ? "its file" : "a tool that it needs"} is missing. That is not a failed check.`;
  }
}

export function describeForPerson(report: Report, consequence = ""): string {
  const { run, detail } = report;
  const reason = run.result === "missing" ? cutTo(200, detail.split("\n")[0] ?? "") : "";
  return [describeRun(report), reason, consequence].filter(Boolean).join(" ");
}

/** It names no way round the gate. */
export function describeForModel(report: Report, demand = ""): string {
  const { gate, run, detail } = report;
  const command = gate.run && `$ ${cutTo(300, redact(gate.run))}${gate.cwd ? `  # in ${gate.cwd}` : ""}`;
  const advice = run.result === "failed" && gate.message;
  return [[describeRun(report), demand, advice].filter(Boolean).join(" "), command, detail]
    .filter(Boolean)
    .join("\n");
}
