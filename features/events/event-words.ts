import type { EventKind, GateResult, Outcome, Refuser, Severity } from "@/core/events/schema";
import type { GateTrigger } from "@/core/policy/stage";
import type { NextStep } from "@/features/blocked";
import type { Tone } from "@/ui/badge";
import { plural } from "@/ui/format";
import type { EventRow } from "./event-rows";

export const KIND_LABELS: Record<EventKind, string> = {
  call: "Call started",
  outcome: "Call ended",
  "session-start": "Session started",
  "session-end": "Session ended",
  prompt: "Prompt",
  stop: "Turn ended",
  interrupt: "Interrupt",
  "subagent-start": "Subagent started",
  "subagent-stop": "Subagent ended",
  compaction: "Compaction",
  notification: "Notification",
  "permission-request": "Asked permission",
  usage: "Model message",
  pause: "Recording paused",
  resume: "Recording resumed",
  gate: "Gate",
  other: "Other",
};

export const STATUSES: Record<Outcome["status"], { label: string; tone: Tone }> = {
  ok: { label: "Succeeded", tone: "good" },
  failed: { label: "Failed", tone: "failed" },
  backgrounded: { label: "In background", tone: "neutral" },
  interrupted: { label: "Interrupted", tone: "neutral" },
  rejected: { label: "Input rejected", tone: "failed" },
  refused: { label: "Blocked", tone: "block" },
};

export const REFUSER_LABELS: Record<Refuser, string> = {
  rule: "Hookline rule",
  native: "Native permission",
  hook: "Another hook",
  person: "The person",
  unattended: "Nobody to approve",
};

export const NEXT_LABELS: Record<NextStep, string> = {
  "suggested-way": "Took the advice",
  "other-way": "Found another way",
  "gave-up": "Gave up",
};

const GATE_RESULTS: Record<GateResult, { label: string; tone: Tone }> = {
  passed: { label: "Gate passed", tone: "good" },
  failed: { label: "Gate failed", tone: "failed" },
  timeout: { label: "Gate timed out", tone: "warn" },
  missing: { label: "Gate could not run", tone: "warn" },
};

export const TRIGGER_LABELS: Record<GateTrigger, string> = {
  edit: "After an edit",
  commit: "Before a commit",
  push: "Before a push",
  stop: "Before the turn ends",
  "subagent-stop": "When a subagent ends",
  "session-start": "At session start",
};

export function describeFindings({ critical, warning, suggestion }: Record<Severity, number>): string {
  return `${critical} critical, ${plural(warning, "warning")}, ${plural(suggestion, "suggestion")}`;
}

export function describeEvent({ kind, status, extra }: EventRow): { label: string; tone: Tone } {
  if (extra.gate) return GATE_RESULTS[extra.gate.result];
  return status ? STATUSES[status] : { label: KIND_LABELS[kind], tone: "neutral" };
}
