import type { MachineReport } from "@/core/machine-report";
import { readCaptureEnd } from "../capture/capture-state";
import { attempt } from "../errors";
import type { Hook } from "../hook/read-hook";
import { readText } from "../machine/files";
import { privatePath } from "../machine/private-folder";
import { rememberCheckout } from "../sender/known-checkouts";
import { appendToLog } from "../spool/rolling-log";

/** Milliseconds, a line for each hook. Every process adds to it, since any one of them may send the report. */
const LATENCY_LOG = privatePath("latency.log");
const LATENCY_LOG_BYTES = 16 * 1024;
const MAX_SAMPLES = 1000;

/** The bookkeeping that follows an answer. `hook` is undefined where the input was unreadable or not ours to act on. */
export function noteHook(input: string, hook: Hook | undefined, elapsedMs: number): void {
  if (readCaptureEnd()) void import("../capture/save-input").then(({ saveInput }) => saveInput(input, hook));
  if (hook && !hook.payload.tool_name) rememberCheckout(hook.project.root);
  // One that waits for a gate or a person says nothing of the recorder's own speed.
  if (!hook || hook.needsOwnProcess || hook.due) return;
  attempt(() => appendToLog(LATENCY_LOG, `${elapsedMs.toFixed(1)}\n`, LATENCY_LOG_BYTES));
}

export function readLatency(): MachineReport["latency"] {
  const text = [`${LATENCY_LOG}.old`, LATENCY_LOG]
    .map((path) => attempt(() => readText(path)) ?? "")
    .join("");
  const samples = (text.match(/^\d{1,7}\.\d$/gm) ?? [])
    .slice(-MAX_SAMPLES)
    .map(Number)
    .sort((a, b) => a - b);
  const percentile = (share: number) => samples[Math.ceil(samples.length * share) - 1] ?? 0;
  return samples.length > 0
    ? { hooks: samples.length, medianMs: percentile(0.5), p95Ms: percentile(0.95) }
    : undefined;
}
