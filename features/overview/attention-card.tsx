"use client";
import clsx from "clsx";
import type { ReactNode } from "react";
import { useFilters } from "@/features/analytics/client";
import type { CoverageRow } from "@/features/coverage";
import { STATUS_LOOKS } from "@/features/coverage/client";
import { useApi } from "@/ui/api";
import { Badge, type Tone } from "@/ui/badge";
import { Card } from "@/ui/card";
import { TextLink } from "@/ui/cells";
import { plural } from "@/ui/format";
import { ScrollList } from "@/ui/scroll-list";
import { EmptyState, LoadError, Skeleton } from "@/ui/states";
import { Time } from "@/ui/time";
import type { Attention } from "./list-attention";

interface Item {
  label: string;
  tone: Tone;
  href: string;
  subject: string;
  isPath?: boolean;
  detail: ReactNode;
}

const MAX_MACHINES = 3;

function listItems(
  { proposals, newRisks, readyRules, worseningFiles }: Attention,
  machines: CoverageRow[],
  { href, eventsHref }: ReturnType<typeof useFilters>,
): Item[] {
  const withStatus = (wanted: CoverageRow["status"]) =>
    machines.filter(({ status }) => status === wanted).slice(0, MAX_MACHINES);
  const kinds: Item[][] = [
    withStatus("faulty").map(({ machine = "", person, problems: [problem] }) => ({
      ...STATUS_LOOKS.faulty,
      href: href("/coverage"),
      subject: machine,
      detail: `${person}: ${problem}`,
    })),
    proposals.map(({ id, repoId, summary, author }) => ({
      label: "Proposal",
      tone: "log",
      href: href("/policy", { repo: repoId, proposal: id }),
      subject: summary,
      detail: `From ${author}. It waits for an admin.`,
    })),
    newRisks.map(({ rule, title, part, calls, sample }) => ({
      label: "New risk",
      tone: "block",
      href: eventsHref("risks", rule, { part }),
      subject: sample ?? part,
      detail: `${title}: ${plural(calls, "call")}, and none the period before`,
    })),
    readyRules.map(({ repoId, repo, rule, readiness }) => ({
      label: `Ready for ${readiness.next}`,
      tone: "good",
      href: href(`/policy/${encodeURIComponent(rule)}`, { repo: repoId }),
      subject: rule,
      detail: `${repo}: ${readiness.summary}`,
    })),
    worseningFiles.map(({ repoId, repo, path, breaks, previousBreaks }) => ({
      label: "Breaking more",
      tone: "failed",
      href: href("/files", { file: path, fileRepo: repoId }),
      subject: path,
      isPath: true,
      detail: `${repo}: ${plural(breaks, "break")}, up from ${previousBreaks}`,
    })),
    withStatus("quiet").map(({ machine = "", person, personId = null, lastAt }) => ({
      ...STATUS_LOOKS.quiet,
      href: href("/events", { person: personId, days: 365, from: null, to: null }),
      subject: machine,
      detail: (
        <>
          {person}: last event {lastAt && <Time at={lastAt} />}
        </>
      ),
    })),
  ];
  // The first of each kind, then the second of each, so that no kind crowds out another.
  return kinds
    .flatMap((items) => items.map((item, rank) => ({ item, rank })))
    .sort((a, b) => a.rank - b.rank)
    .map(({ item }) => item);
}

export function AttentionCard() {
  const view = useFilters();
  const { repo, person } = view.filters;
  const query = useApi<Attention>("/attention", view.query);
  const coverage = useApi<{ rows: CoverageRow[] }>("/coverage", { by: "machine", repo, person, limit: 1000 });
  const failed = [query, coverage].find(({ isError }) => isError);
  const items = query.data && coverage.data && listItems(query.data, coverage.data.rows, view);
  return (
    <Card title="Needs attention" note={items?.length ? plural(items.length, "item") : undefined}>
      {/* Its height is fixed, so that nothing below it moves when it loads. */}
      <div className="flex h-111 flex-col">
        {failed ? (
          <LoadError query={failed} />
        ) : items ? (
          <Items items={items} />
        ) : (
          <Skeleton className="m-4 flex-1" />
        )}
      </div>
    </Card>
  );
}

function Items({ items }: { items: Item[] }) {
  if (items.length === 0) {
    return (
      <EmptyState title="Nothing needs attention">
        New risky commands, rules that are ready to promote, files that break more and machines gone quiet
        show here.
      </EmptyState>
    );
  }
  return (
    <ScrollList>
      {items.map(({ label, tone, href, subject, isPath, detail }) => (
        <li key={href + subject} data-row className="px-4 py-3">
          <div className="flex items-center justify-between gap-2">
            <TextLink
              href={href}
              title={subject}
              className={clsx("font-medium", isPath ? "truncate-start" : "truncate")}
            >
              <code>{subject}</code>
            </TextLink>
            <Badge tone={tone}>{label}</Badge>
          </div>
          <p
            title={typeof detail === "string" ? detail : undefined}
            className="mt-0.5 line-clamp-2 text-xs text-muted"
          >
            {detail}
          </p>
        </li>
      ))}
    </ScrollList>
  );
}
