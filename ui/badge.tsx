import clsx from "clsx";
import type { ReactNode } from "react";
import type { Stage } from "@/core/policy/stage";

export const TONES = {
  off: "bg-raised text-muted",
  log: "bg-log/10 text-log",
  warn: "bg-warn-fill/15 text-warn",
  ask: "bg-ask/10 text-ask",
  block: "bg-block/10 text-block",
  neutral: "bg-raised text-muted",
  good: "bg-accent/6 text-accent",
  failed: "bg-failed/8 text-failed",
};

export type Tone = keyof typeof TONES;

export function Badge({ tone = "neutral", children }: { tone?: Tone; children: ReactNode }) {
  return (
    <span
      className={clsx(
        "inline-flex h-5 shrink-0 items-center gap-1 rounded px-1.5 text-xs font-medium whitespace-nowrap",
        TONES[tone],
      )}
    >
      {children}
    </span>
  );
}

export function StageBadge({ stage }: { stage: Stage }) {
  return <Badge tone={stage}>{stage}</Badge>;
}
