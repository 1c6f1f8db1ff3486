import type { EventKind, Outcome, Refuser } from "@/core/events/schema";
import type { NextStep } from "@/features/blocked";
import type { Tone } from "@/ui/badge";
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

export function describeEvent({ kind, status }: EventRow): { label: string; tone: Tone } {
  return status ? STATUSES[status] : { label: KIND_LABELS[kind], tone: "neutral" };
}
