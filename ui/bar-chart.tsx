"use client";
import { Bar, BarChart as Chart, CartesianGrid, Tooltip, XAxis, YAxis } from "recharts";
import { formatCompact, formatCount } from "./format";

export interface Series<Key extends string> {
  key: Key;
  label: string;
  /** A colour token, such as `var(--block-fill)`. */
  colour: string;
}

export interface BarChartProps<Key extends string, Point> {
  title: string;
  points: Point[];
  /** Stacked, from the bottom up. */
  series: Series<Key>[];
  onOpen?(this: void, point: Point, key: Key): void;
  formatValue?(this: void, value: number): string;
}

const TICK = { fill: "var(--muted)", fontSize: 11 };

/** Fills its parent, which sets the size. */
export default function BarChart<Key extends string, Point extends Record<Key, number> & { label: string }>({
  title,
  points,
  series,
  onOpen,
  formatValue = formatCount,
}: BarChartProps<Key, Point>) {
  return (
    <Chart
      responsive
      aria-label={title}
      data={points}
      width="100%"
      height="100%"
      margin={{ top: 8, right: 4, bottom: 0, left: 0 }}
      barCategoryGap="18%"
    >
      <CartesianGrid vertical={false} stroke="var(--line)" />
      <XAxis
        dataKey="label"
        tick={TICK}
        tickLine={false}
        axisLine={{ stroke: "var(--line-strong)" }}
        minTickGap={32}
        height={24}
      />
      <YAxis
        tick={TICK}
        tickLine={false}
        axisLine={false}
        allowDecimals={false}
        width={40}
        tickFormatter={(count: number) => formatCompact(count)}
      />
      <Tooltip
        isAnimationActive={false}
        cursor={{ fill: "var(--raised)" }}
        formatter={(count) => formatValue(Number(count))}
        contentStyle={{
          background: "var(--surface)",
          border: "1px solid var(--line-strong)",
          borderRadius: 8,
          fontSize: 12,
        }}
        itemStyle={{ color: "var(--ink)", padding: 0 }}
        labelStyle={{ color: "var(--muted)" }}
      />
      {series.map(({ key, label, colour }) => (
        <Bar
          key={key}
          dataKey={(point: Point) => point[key]}
          name={label}
          fill={colour}
          stackId="all"
          maxBarSize={36}
          cursor={onOpen && "pointer"}
          isAnimationActive={false}
          onClick={({ payload }) => onOpen?.(payload, key)}
        />
      ))}
    </Chart>
  );
}
