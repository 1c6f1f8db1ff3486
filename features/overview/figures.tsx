"use client";
import { useRouter } from "next/navigation";
import { useFilters } from "@/features/analytics/client";
import type { Params } from "@/ui/api";
import { Card } from "@/ui/card";
import { formatChange, formatCount } from "@/ui/format";
import { Stat, Stats } from "@/ui/stat";
import { TimeChart } from "@/ui/time-chart";
import type { Figure, Overview } from "./get-overview";

const FIGURES: Record<Figure, { label: string; colour: string }> = {
  calls: { label: "Tool calls", colour: "var(--accent-fill)" },
  failures: { label: "Failed calls", colour: "var(--failed-fill)" },
  breaks: { label: "File breaks", colour: "var(--failed-fill)" },
  warnings: { label: "Warnings", colour: "var(--warn-fill)" },
  blocked: { label: "Blocked attempts", colour: "var(--block-fill)" },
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
  return now === before
    ? "Same as the period before"
    : `${formatChange(now, before)} from ${formatCount(before)}`;
}

export function Tiles({ overview }: { overview: Overview | undefined }) {
  const figureHref = useFigureHref();
  return (
    <Stats>
      {(["calls", "failures", "breaks", "warnings", "blocked"] as const).map((figure) => (
        <Stat
          key={figure}
          label={FIGURES[figure].label}
          href={figureHref(figure)}
          value={overview && formatCount(overview.totals[figure])}
          note={overview ? describeChange(overview.totals[figure], overview.previous[figure]) : ""}
        />
      ))}
    </Stats>
  );
}

export function FigureChart({
  title,
  figures,
  emptyText,
  overview,
}: {
  title: string;
  figures: Figure[];
  emptyText: string;
  overview: Overview | undefined;
}) {
  const [router, figureHref] = [useRouter(), useFigureHref()];
  const series = figures.map((key) => ({ key, ...FIGURES[key] }));
  const legend = series.map(({ key, label, colour }) => (
    <span key={key} className="flex items-center gap-1.5 pl-2 text-xs text-muted">
      <span aria-hidden className="size-2 rounded-xs" style={{ background: colour }} />
      {label}
    </span>
  ));
  return (
    <Card title={title} actions={legend}>
      <div className="h-48 p-1.5">
        {overview && (
          <TimeChart
            title={title}
            series={series}
            emptyText={emptyText}
            step={overview.step}
            points={overview.series}
            onOpen={({ from, to }, figure) => router.push(figureHref(figure, { from, to, days: null }))}
          />
        )}
      </div>
    </Card>
  );
}
