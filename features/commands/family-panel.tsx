"use client";
import Link from "next/link";
import { useQueryState } from "nuqs";
import type { ReactNode } from "react";
import { useFilters } from "@/features/analytics/client";
import { useApi } from "@/ui/api";
import { buttonClass } from "@/ui/button";
import { TextLink } from "@/ui/cells";
import { Dialog } from "@/ui/dialog";
import { formatCount, plural } from "@/ui/format";
import { LoadError, Skeleton } from "@/ui/states";
import type { Family } from "./get-family";

export function FamilyPanel() {
  const [family, setFamily] = useQueryState("family", { history: "push" });
  if (!family) return null;
  return (
    <Dialog
      shape="panel"
      title={family}
      description="How it was typed, and how it failed."
      onClose={() => void setFamily(null)}
    >
      <FamilyDetails key={family} command={family} />
    </Dialog>
  );
}

function FamilyDetails({ command }: { command: string }) {
  const { query: filters, href, eventsHref } = useFilters();
  const query = useApi<Family>("/family", { ...filters, command });
  if (query.isError) return <LoadError query={query} />;
  if (!query.data) return <Skeleton className="h-64" />;
  const { variants, errors, sampleSize } = query.data;
  return (
    <>
      <div className="flex gap-2">
        <Link prefetch={false} href={eventsHref("runs", command)} className={buttonClass()}>
          All runs
        </Link>
        <Link prefetch={false} href={eventsHref("failed-runs", command)} className={buttonClass()}>
          Failed runs
        </Link>
      </div>
      <Lines title="Variants" none="No runs in this range.">
        {variants.map(({ line, runs, failures }) => (
          <Line key={line} text={line} href={eventsHref("runs", command, { line })}>
            {plural(runs, "run")}
            {failures > 0 && <span className="text-failed">, {formatCount(failures)} failed</span>}
          </Line>
        ))}
      </Lines>
      <Lines title="Common errors" none="It has not failed in this range.">
        {errors.map(({ error, failures, eventId }) => (
          <Line
            key={eventId}
            text={error}
            href={href("/events", { measure: "failed-runs", key: command, event: eventId })}
          >
            {plural(failures, "failure")}
          </Line>
        ))}
      </Lines>
      <p className="text-xs text-muted">
        From the latest {formatCount(sampleSize)} runs and failures at most.
      </p>
    </>
  );
}

function Lines({ title, none, children }: { title: string; none: string; children: ReactNode[] }) {
  return (
    <section>
      <h3 className="mb-2 font-semibold">{title}</h3>
      {children.length > 0 ? (
        <ul className="divide-y rounded-lg border">{children}</ul>
      ) : (
        <p className="text-muted">{none}</p>
      )}
    </section>
  );
}

function Line({ text, href, children }: { text: string; href: string; children: ReactNode }) {
  return (
    <li className="flex items-baseline gap-3 px-3 py-2">
      <TextLink href={href} className="line-clamp-3 min-w-0 wrap-anywhere">
        <code>{text}</code>
      </TextLink>
      <span className="ml-auto shrink-0 text-xs text-muted tabular-nums">{children}</span>
    </li>
  );
}
