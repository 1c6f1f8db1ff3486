"use client";
import dynamic from "next/dynamic";
import type { Step } from "@/core/time-range";
import type BarChartType from "./bar-chart";
import type { BarChartProps } from "./bar-chart";

// The chart library is most of a page's script, and the numbers should not wait for it.
const BarChart = dynamic(() => import("./bar-chart"), { ssr: false }) as typeof BarChartType;

const LABELS: Record<Step, Intl.DateTimeFormatOptions> = {
  hour: { weekday: "short", hour: "2-digit", minute: "2-digit" },
  day: { day: "numeric", month: "short" },
  month: { month: "short", year: "numeric" },
  year: { year: "numeric" },
};

/** Bars over time, labelled in the viewer's time zone. */
export function TimeChart<Key extends string, Point extends Record<Key, number> & { from: string }>({
  step,
  points,
  ...props
}: BarChartProps<Key, Point> & { step: Step }) {
  const labels = new Intl.DateTimeFormat("en-GB", LABELS[step]);
  return (
    <BarChart<Key, Point & { label: string }>
      {...props}
      points={points.map((point) => ({ ...point, label: labels.format(new Date(point.from)) }))}
    />
  );
}
