"use client";
import clsx from "clsx";
import { greatest, range, tickStep } from "d3-array";
import { type KeyboardEvent, useState } from "react";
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
  /** The least that the axis steps by. The default of 1 suits counts. */
  minStep?: number;
  /** Stands in for the grid where every bar is zero. */
  emptyText?: string;
}

const GRID_STEPS = 4;
const MAX_LABELS = 10;

const percent = (share: number) => `${share * 100}%`;

/** Fills its parent, which sets the size. To a keyboard or a screen reader, it is a slider over its bars. */
export function BarChart<Key extends string, Point extends Record<Key, number>>({
  title,
  points,
  series,
  labelOf,
  onOpen,
  formatValue = formatCount,
  minStep = 1,
  emptyText = "None in this range.",
}: BarChartProps<Key, Point> & { labelOf(this: void, point: Point): string }) {
  const [chosen, choose] = useState<number>();
  const last = points.length - 1;
  const index = Math.min(chosen ?? last, last);
  const current = points[index];
  if (!current) return null;

  const totals = points.map((point) => series.reduce((sum, { key }) => sum + point[key], 0));
  const tallest = Math.max(minStep, ...totals);
  const step = Math.max(minStep, tickStep(0, tallest, GRID_STEPS));
  const steps = Math.ceil(tallest / step);
  const top = steps * step;
  const values = series.map((each) => ({ ...each, text: formatValue(current[each.key]) }));

  const onKeyDown = (event: KeyboardEvent) => {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const largest = greatest(series, ({ key }) => current[key]);
    if (event.key === "Enter" && largest) onOpen?.(current, largest.key);
    if (event.key === "Escape") choose(undefined);
    const [before, after] = [Math.max(index - 1, 0), Math.min(index + 1, last)];
    const moves = { ArrowLeft: before, ArrowDown: before, ArrowRight: after, ArrowUp: after };
    const next = { ...moves, Home: 0, End: last }[event.key];
    if (next === undefined) return;
    event.preventDefault();
    choose(next);
  };

  return (
    <div
      // oxlint-disable-next-line jsx-a11y/prefer-tag-over-role -- An input cannot hold the bars.
      role="slider"
      tabIndex={0}
      aria-label={title}
      aria-valuemin={0}
      aria-valuemax={last}
      aria-valuenow={index}
      aria-valuetext={`${labelOf(current)}. ${values.map(({ label, text }) => `${label}: ${text}`).join(". ")}`}
      onKeyDown={onKeyDown}
      onFocus={() => choose(index)}
      onBlur={() => choose(undefined)}
      className="@container size-full rounded-md pt-3.5 pr-3 pb-6 pl-10 text-[11px] text-muted tabular-nums select-none"
    >
      <div className="relative size-full">
        {totals.some((total) => total > 0) ? (
          <Grid steps={steps} step={step} />
        ) : (
          <p className="absolute inset-0 -left-7 content-center border-b border-line-strong px-4 text-center text-sm text-balance">
            {emptyText}
          </p>
        )}
        <div className="relative flex size-full" onMouseLeave={() => choose(undefined)}>
          {points.map((point, place) => (
            <div
              key={place}
              onMouseEnter={() => choose(place)}
              className={clsx(
                "flex min-w-0 flex-1 flex-col-reverse items-center",
                place === chosen && "bg-ink/5",
              )}
            >
              {series.map(
                ({ key, colour }) =>
                  point[key] > 0 && (
                    <div
                      key={key}
                      data-bar
                      role="presentation"
                      onClick={() => onOpen?.(point, key)}
                      style={{ height: percent(point[key] / top), background: colour }}
                      className={clsx("min-h-px w-2/3 max-w-9 min-w-px", onOpen && "cursor-pointer")}
                    />
                  ),
              )}
            </div>
          ))}
        </div>
        <Labels points={points} labelOf={labelOf} />
        {chosen !== undefined && (
          <Tooltip heading={labelOf(current)} values={values} at={(index + 0.5) / points.length} />
        )}
      </div>
    </div>
  );
}

function Grid({ steps, step }: { steps: number; step: number }) {
  const format = (value: number) => (step < 1 && value > 0 ? value.toFixed(2) : formatCompact(value));
  return range(steps + 1).map((line) => (
    <div
      key={line}
      style={{ top: percent(1 - line / steps) }}
      className={clsx("absolute inset-x-0 border-t", line === 0 && "border-line-strong")}
    >
      <span className="absolute right-full mr-2 -translate-y-1/2">{format(line * step)}</span>
    </div>
  ));
}

/** Evenly spaced, back from the latest. A narrow chart keeps every second or third, so nothing needs measuring. */
function Labels<Point>({ points, labelOf }: { points: Point[]; labelOf(this: void, point: Point): string }) {
  const every = Math.ceil(points.length / MAX_LABELS);
  const isCrowded = points.length > 3;
  return range(points.length - 1, -1, -every).map((place, rank) => (
    <span
      key={place}
      // The latest is centred on its bar only as far as the chart's edge allows.
      style={
        rank === 0
          ? { minWidth: `calc(${percent(1 / points.length)} + 1rem)` }
          : { left: percent((place + 0.5) / points.length) }
      }
      className={clsx(
        "absolute top-full mt-1 text-center whitespace-nowrap",
        rank === 0 ? "-right-2" : "-translate-x-1/2",
        isCrowded && rank % 2 !== 0 && "@sm:@max-2xl:hidden",
        isCrowded && rank % 3 !== 0 && "@max-sm:hidden",
      )}
    >
      {points[place] && labelOf(points[place])}
    </span>
  ));
}

interface TooltipProps {
  heading: string;
  values: (Series<string> & { text: string })[];
  /** The middle of its bar, from 0 to 1. */
  at: number;
}

/** One line above the grid, where it hides no bar. */
function Tooltip({ heading, values, at }: TooltipProps) {
  return (
    <div
      role="tooltip"
      style={{ left: percent(at), translate: percent(-at) }}
      className="pointer-events-none absolute bottom-full z-10 mb-0.5 flex gap-3 rounded-md border border-line-strong bg-surface px-2 py-1 text-xs whitespace-nowrap shadow-md"
    >
      {heading}
      {values.map(({ key, label, colour, text }) => (
        <p key={key} className="flex items-center gap-1.5 text-ink">
          <span className="size-2 rounded-xs" style={{ background: colour }} />
          {label} <span className="font-medium">{text}</span>
        </p>
      ))}
    </div>
  );
}
