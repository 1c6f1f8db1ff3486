"use client";
import { isDayOrInstant, resolveRange } from "@/core/time-range";
import { Badge } from "@/ui/badge";
import { formatCutoff, useRetention } from "./use-retention";

interface TotalsOnlyNoteProps {
  from: string | null;
  to: string | null;
  days: number | null;
  tz: string;
}

/** For a range that reaches back past the events that are kept. */
export function TotalsOnlyNote({ from, to, days, tz }: TotalsOnlyNoteProps) {
  const { data, dataUpdatedAt } = useRetention();
  const before = data?.totalsOnlyBefore;
  if (!before || [from, to].some((bound) => bound && !isDayOrInstant(bound))) return null;
  const range = resolveRange(
    { from: from ?? undefined, to: to ?? undefined, days: days ?? undefined, tz },
    dataUpdatedAt,
  );
  if (range.fromMs >= Date.parse(before)) return null;
  return (
    <p role="note" className="flex basis-full items-start gap-2 text-muted">
      <Badge tone="warn">Totals only</Badge>
      Events before {formatCutoff(before)} are past retention. They count in totals, but cannot be listed or
      filtered.
    </p>
  );
}
