"use client";
import clsx from "clsx";
import { Hourglass } from "lucide-react";
import { useState } from "react";
import { CallLabel, describeEvent, EventPanel } from "@/features/events/client";
import { Cost, totalTokens } from "@/features/usage/client";
import { useApi } from "@/ui/api";
import { Badge } from "@/ui/badge";
import { Button } from "@/ui/button";
import { CARD, Card } from "@/ui/card";
import { formatCompact, formatCount, formatDuration, plural } from "@/ui/format";
import { Page } from "@/ui/page";
import { Stat, Stats } from "@/ui/stat";
import { LoadError, Skeleton } from "@/ui/states";
import { formatInstant } from "@/ui/time";
import type { TimelineStep, Turn } from "./build-timeline";
import type { SessionDetail } from "./get-session";
import { sessionEventsHref } from "./sessions-view";

const TURNS_AT_A_TIME = 20;
const clock = new Intl.DateTimeFormat("en-GB", { timeStyle: "medium" });
const BAR_COLOURS: Partial<Record<string, string>> = {
  failed: "bg-failed-fill",
  block: "bg-block-fill",
  warn: "bg-warn-fill",
  good: "bg-accent-fill",
};

export function SessionView({ id }: { id: string }) {
  const query = useApi<SessionDetail>(`/sessions/${encodeURIComponent(id)}`);
  const [shown, setShown] = useState(TURNS_AT_A_TIME);
  const session = query.data;
  if (query.isError) {
    return (
      <Page title="Session" lead={id}>
        <div className={CARD}>
          <LoadError query={query} />
        </div>
      </Page>
    );
  }
  const turns = session?.timeline ?? [];
  const firstNumber = turns[0]?.hasPrompt ? 1 : 0;
  const count = (label: string, measure: "calls" | "failures" | "blocked") => (
    <Stat
      label={label}
      value={session && formatCount(session[measure])}
      note=""
      href={session && sessionEventsHref(session, measure)}
    />
  );
  return (
    <Page
      title={session ? `Session in ${session.repo}` : "Session"}
      lead={
        session
          ? [session.person, session.branch, formatInstant(session.startedAt)].filter(Boolean).join(" · ")
          : "\u00A0"
      }
      actions={
        session && (
          <Badge tone={session.isActive ? "good" : "neutral"}>{session.isActive ? "Active" : "Ended"}</Badge>
        )
      }
    >
      <Stats>
        <Stat
          label="Length"
          value={session && formatDuration(session.durationMs)}
          note={session ? plural(session.turns, "turn") : ""}
        />
        {count("Tool calls", "calls")}
        {count("Failed calls", "failures")}
        {count("Blocked attempts", "blocked")}
        <Stat
          label="Estimated cost"
          value={session && <Cost spend={session} />}
          note={session ? `${formatCompact(totalTokens(session))} tokens` : ""}
          href={session && sessionEventsHref(session, "tokens")}
        />
      </Stats>
      {!session && <Skeleton className="h-96" />}
      {session?.isCut && (
        <p className="text-muted">This session is long, so only its latest events are shown here.</p>
      )}
      {turns.slice(0, shown).map((turn, index) => (
        <TurnCard key={index} title={turn.hasPrompt ? `Turn ${firstNumber + index}` : "Start"} turn={turn} />
      ))}
      {turns.length > shown && (
        <Button onClick={() => setShown(shown + TURNS_AT_A_TIME)}>Show more turns</Button>
      )}
      <EventPanel />
    </Page>
  );
}

function TurnCard({ title, turn }: { title: string; turn: Turn }) {
  const start = Date.parse(turn.startedAt);
  const lengthMs = Date.parse(turn.endedAt) - start;
  const waitedMs = turn.steps.reduce((sum, { waitMs }) => sum + (waitMs ?? 0), 0);
  const note = [
    lengthMs > 0 && formatDuration(lengthMs),
    waitedMs > 0 && `${formatDuration(waitedMs)} waiting for permission`,
  ]
    .filter(Boolean)
    .join(", with ");
  return (
    <Card title={title} note={note}>
      <ol className="py-1.5">
        {turn.steps.map((step) => (
          <Step
            key={step.event.id}
            step={step}
            offsetMs={Date.parse(step.startedAt) - start}
            lengthMs={Math.max(1, lengthMs)}
          />
        ))}
      </ol>
    </Card>
  );
}

function Step({ step, offsetMs, lengthMs }: { step: TimelineStep; offsetMs: number; lengthMs: number }) {
  const { event, startedAt, openState, waitMs } = step;
  const { label, tone } = openState
    ? { label: openState === "running" ? "Running" : "Outcome unknown", tone: "neutral" as const }
    : describeEvent(event);
  const share = (ms: number) => `${Math.min(100, (100 * ms) / lengthMs)}%`;
  const { subagent, gate } = event.extra;
  return (
    <li data-row className="flex min-h-8 items-center gap-x-3 px-4 hover:bg-page">
      <time
        dateTime={startedAt}
        title={formatInstant(startedAt)}
        className="w-14 shrink-0 text-xs text-muted tabular-nums max-sm:hidden"
      >
        {clock.format(new Date(startedAt))}
      </time>
      <div
        className={clsx(
          "flex min-w-0 flex-1 flex-wrap items-center gap-x-2 self-stretch py-1 md:flex-nowrap",
          subagent && "border-l-2 border-line-strong pl-3",
        )}
      >
        {!event.tool && <span className="shrink-0 text-muted">{gate ? "Gate" : label}</span>}
        {!event.tool && subagent && <Badge>{subagent.type}</Badge>}
        <CallLabel event={event} />
        {(gate ? gate.result !== "passed" : event.tool && event.status !== "ok") && (
          <Badge tone={tone}>{label}</Badge>
        )}
        {waitMs !== undefined && (
          <Badge tone="ask">
            <Hourglass aria-hidden className="size-3" />{" "}
            {waitMs === null ? "Asked permission" : `Waited ${formatDuration(waitMs)}`}
          </Badge>
        )}
      </div>
      <span className="w-16 shrink-0 text-right text-xs text-muted tabular-nums">
        {event.durationMs !== null && formatDuration(event.durationMs)}
      </span>
      <span
        aria-hidden
        className="flex h-2 w-1/4 shrink-0 overflow-hidden rounded-full bg-raised max-lg:hidden"
      >
        {(event.tool ?? gate) && (
          <>
            <span style={{ width: share(offsetMs) }} />
            <span className="bg-ask/40" style={{ width: share(waitMs ?? 0) }} />
            <span
              className={clsx("min-w-1 shrink-0", BAR_COLOURS[tone] ?? "bg-line-strong")}
              style={{ width: share(event.durationMs ?? 0) }}
            />
          </>
        )}
      </span>
    </li>
  );
}
