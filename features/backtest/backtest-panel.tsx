"use client";
import clsx from "clsx";
import type { PolicyRule } from "@/core/policy";
import { useFilters } from "@/features/analytics/client";
import { formatCount, plural } from "@/ui/format";
import { EmptyState, LoadError, Skeleton } from "@/ui/states";
import { TimeChart } from "@/ui/time-chart";
import type { Backtest, BacktestSample } from "./types";
import { useBacktest } from "./use-backtest";

const SERIES = [{ key: "hits" as const, label: "Hits", colour: "var(--accent-fill)" }];

export function BacktestPanel({
  repo,
  rule,
}: {
  repo: { id: number; label: string } | undefined;
  rule: PolicyRule | undefined;
}) {
  const { query, progress, isBusy } = useBacktest(repo?.id, rule);
  const { days, from, to } = useFilters().filters;
  const range = (from ?? to) ? "the chosen range" : `the last ${plural(days ?? 30, "day")}`;
  return (
    <section aria-label="Backtest" className="flex min-h-80 flex-1 flex-col gap-3 border-t pt-3">
      <header className="flex h-5 items-center gap-2">
        <h3 className="font-semibold">Backtest</h3>
        {repo && <span className="truncate text-muted">{`${repo.label}, ${range}`}</span>}
        {repo && rule && isBusy && (
          <progress
            aria-label="Backtest progress"
            value={progress}
            className="ml-auto h-1.5 w-16 accent-accent"
          />
        )}
      </header>
      {!repo || !rule ? (
        <EmptyState title={repo ? "Type a pattern" : "Choose a repository"}>
          You will see what the rule would have matched.
        </EmptyState>
      ) : query.isError ? (
        <LoadError query={query} />
      ) : (
        <div className={clsx("flex flex-1 flex-col gap-3 transition-opacity", isBusy && "opacity-60")}>
          {query.data ? <Results backtest={query.data} /> : <Skeleton className="flex-1" />}
        </div>
      )}
    </section>
  );
}

function Results({ backtest }: { backtest: Backtest }) {
  const { hits, people, sessions, succeeded, corrected, unknown, step, series, samples, overlaps } = backtest;
  return (
    <>
      <dl className="grid grid-cols-3 gap-2">
        {Object.entries({ Hits: hits, People: people, Sessions: sessions }).map(([name, count]) => (
          <div key={name}>
            <dt className="text-xs text-muted">{name}</dt>
            <dd className="text-lg font-semibold tabular-nums">{formatCount(count)}</dd>
          </div>
        ))}
      </dl>
      {hits === 0 && <p className="text-muted">No stored call would have matched.</p>}
      {hits > 0 && (
        <>
          <div className="-mx-3 h-30">
            <TimeChart title="Hits" step={step} points={series} series={SERIES} />
          </div>
          <p>
            At block, it would have {corrected > 0 && `corrected ${plural(corrected, "call")}, and `}stopped{" "}
            {plural(succeeded, "call")} that succeeded.
          </p>
        </>
      )}
      {unknown > 0 && (
        <p className="text-warn">
          {plural(unknown, "other call")} might have matched: what would settle it was redacted, cut short or
          not readable.
        </p>
      )}
      {overlaps.length > 0 && (
        <p className="text-muted">
          Also matched by{" "}
          {overlaps.map(({ rule, hits: shared }) => `${rule} (${formatCount(shared)})`).join(", ")}.
        </p>
      )}
      {samples.length > 0 && (
        <ul aria-label="Samples" className="divide-y rounded-md border bg-surface">
          {samples.slice(0, 6).map((sample) => (
            <Sample key={sample.eventId} sample={sample} />
          ))}
        </ul>
      )}
    </>
  );
}

function Sample({ sample: { text, mark, person } }: { sample: BacktestSample }) {
  const [start, end] = mark ?? [0, 0];
  return (
    <li className="flex items-baseline gap-2 px-2.5 py-1.5">
      <code title={text} className="line-clamp-2 min-w-0 wrap-anywhere">
        {text.slice(0, start)}
        {mark && <mark className="rounded-xs bg-warn-fill/30 text-ink">{text.slice(start, end)}</mark>}
        {text.slice(end)}
      </code>
      <span className="ml-auto shrink-0 text-xs text-muted">{person}</span>
    </li>
  );
}
