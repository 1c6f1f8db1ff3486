"use client";
import clsx from "clsx";
import dynamic from "next/dynamic";
import Link from "next/link";
import { useRouter } from "next/navigation";
import type { Step } from "@/core/time-range";
import { useFilters } from "@/features/analytics/client";
import type { Params } from "@/ui/api";
import type BarChartType from "@/ui/bar-chart";
import { CARD, Card } from "@/ui/card";
import { formatCount, formatPercent } from "@/ui/format";
import { Skeleton } from "@/ui/states";
import type { Figure, Overview } from "./get-overview";

// The chart library is most of the page's script, and the numbers should not wait for it.
const BarChart = dynamic(() => import("@/ui/bar-chart"), { ssr: false }) as typeof BarChartType;

const FIGURES: Record<Figure, { label: string; colour: string }> = {
  calls: { label: "Tool calls", colour: "var(--accent-fill)" },
  failures: { label: "Failed calls", colour: "var(--failed-fill)" },
  breaks: { label: "File breaks", colour: "var(--failed-fill)" },
  warnings: { label: "Warnings", colour: "var(--warn-fill)" },
  blocked: { label: "Blocked attempts", colour: "var(--block-fill)" },
};

const BAR_LABELS: Record<Step, Intl.DateTimeFormatOptions> = {
  hour: { weekday: "short", hour: "2-digit", minute: "2-digit" },
  day: { day: "numeric", month: "short" },
  month: { month: "short", year: "numeric" },
  year: { year: "numeric" },
};

function useFigureHref(): (figure: Figure, range?: Params) => string {
  const { href, eventsHref } = useFilters();
  return (figure, range) =>
    figure === "breaks"
      ? href("/files", { episodes: "breaks", ...range })
      : eventsHref(figure, undefined, range);
}

function describeChange(now: number, before: number): string {
  if (before === 0) return "None the period before";
  if (now === before) return "Same as the period before";
  return `${now > before ? "↑" : "↓"} ${formatPercent(Math.abs(now - before) / before)} on the period before`;
}

export function Tiles({ overview }: { overview: Overview | undefined }) {
  const figureHref = useFigureHref();
  return (
    <div className="grid grid-cols-2 gap-3 max-lg:*:first:col-span-2 lg:grid-cols-5">
      {(["calls", "failures", "breaks", "warnings", "blocked"] as const).map((figure) => (
        <Link
          key={figure}
          prefetch={false}
          href={figureHref(figure)}
          className={clsx(CARD, "flex flex-col gap-1 px-4 py-3 transition-colors hover:border-line-strong")}
        >
          <span className="text-muted">{FIGURES[figure].label}</span>
          {overview ? (
            <>
              <span className="text-2xl font-semibold tracking-tight tabular-nums">
                {formatCount(overview.totals[figure])}
              </span>
              <span className="truncate text-xs text-muted">
                {describeChange(overview.totals[figure], overview.previous[figure])}
              </span>
            </>
          ) : (
            <Skeleton className="h-13 w-24" />
          )}
        </Link>
      ))}
    </div>
  );
}

export function FigureChart({
  title,
  figures,
  overview,
}: {
  title: string;
  figures: Figure[];
  overview: Overview | undefined;
}) {
  const [router, figureHref] = [useRouter(), useFigureHref()];
  const series = figures.map((key) => ({ key, ...FIGURES[key] }));
  const labels = new Intl.DateTimeFormat("en-GB", BAR_LABELS[overview?.step ?? "day"]);
  const legend = series.map(({ key, label, colour }) => (
    <span key={key} className="flex items-center gap-1.5 pl-2 text-xs text-muted">
      <span aria-hidden className="size-2 rounded-xs" style={{ background: colour }} />
      {label}
    </span>
  ));
  return (
    <Card title={title} actions={legend}>
      <div className="h-56 p-3 pl-1">
        {overview && (
          <BarChart
            title={title}
            series={series}
            points={overview.series.map((point) => ({
              ...point,
              label: labels.format(new Date(point.from)),
            }))}
            onOpen={({ from, to }, figure) => router.push(figureHref(figure, { from, to, days: null }))}
          />
        )}
      </div>
    </Card>
  );
}
