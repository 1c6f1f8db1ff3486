"use client";
import { useMemo } from "react";
import type { Step } from "@/core/time-range";
import { BarChart, type BarChartProps } from "./bar-chart";

const LABELS: Record<Step, Intl.DateTimeFormatOptions> = {
  hour: { weekday: "short", hour: "2-digit", minute: "2-digit" },
  day: { day: "numeric", month: "short" },
  month: { month: "short", year: "numeric" },
  year: { year: "numeric" },
};

/** Bars over time, labelled in the viewer's time zone. */
export function TimeChart<Key extends string, Point extends Record<Key, number> & { from: string }>({
  step,
  ...props
}: BarChartProps<Key, Point> & { step: Step }) {
  const labels = useMemo(() => new Intl.DateTimeFormat("en-GB", LABELS[step]), [step]);
  return <BarChart {...props} labelOf={({ from }) => labels.format(new Date(from))} />;
}
