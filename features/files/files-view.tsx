"use client";
import { useQueryState } from "nuqs";
import { FilterBar, ListCard, useFilters } from "@/features/analytics/client";
import { useRuleColumn } from "@/features/policies/client";
import type { List } from "@/server/http";
import { useApi } from "@/ui/api";
import { CountLink, Duration, TextLink } from "@/ui/cells";
import { formatCount, formatPercent } from "@/ui/format";
import { Page } from "@/ui/page";
import { Unknown } from "@/ui/states";
import type { Column } from "@/ui/table";
import { useHere } from "@/ui/use-here";
import { episodesOf, HINT, rowKey, useCountColumns } from "./count-columns";
import { EpisodesPanel } from "./episodes-panel";
import { FolderMap } from "./folder-map";
import type { FileRow } from "./list-files";

export function FilesView() {
  const [{ eventsHref }, here] = [useFilters(), useHere()];
  const [under] = useQueryState("under", { defaultValue: "" });
  const columns: Column<FileRow>[] = [
    ...useCountColumns(here, true),
    {
      title: "Break rate",
      sortKey: "breakRate",
      width: 92,
      isNumeric: true,
      cell: ({ breakRate }) => (breakRate === null ? <Unknown /> : formatPercent(breakRate)),
    },
    {
      title: "Still broken",
      sortKey: "unrepaired",
      width: 100,
      isNumeric: true,
      cell: (row) => (
        <CountLink count={row.unrepaired} href={here({ ...episodesOf(row), episodes: "unrepaired" })} />
      ),
    },
    {
      title: "Time to repair",
      sortKey: "repairMs",
      width: 112,
      isNumeric: true,
      cell: ({ repairMs }) => <Duration ms={repairMs} />,
    },
    {
      title: "Attempts",
      sortKey: "repairAttempts",
      width: 84,
      isNumeric: true,
      cell: ({ repairAttempts }) => repairAttempts?.toFixed(1) ?? <Unknown />,
    },
    {
      title: "Rejected edits",
      sortKey: "rejectedEdits",
      width: 112,
      isNumeric: true,
      cell: ({ path, rejectedEdits, repoId }) => (
        <CountLink count={rejectedEdits} href={eventsHref("rejected-edits", path, { repo: repoId })} />
      ),
    },
    ...useRuleColumn(({ path, repoId }: FileRow) => ({ kind: "write", subject: path, repoId })),
  ];
  return (
    <Page
      title="Broken files"
      lead="Files whose edits were followed by a failing test, type check, lint or build."
    >
      <FilterBar />
      <FolderMap under={under} />
      <UnattributedShare />
      <ListCard
        title="Edited files"
        noun="file"
        emptyNoun="edited file"
        path="/files"
        params={{ under }}
        columns={columns}
        rowKey={rowKey}
        defaultSort="-breaks"
        hint={HINT}
      />
      <p className="text-xs text-muted">
        A check that fails again before it passes is the same break. Still broken: no passing check followed
        in that session.
      </p>
      <EpisodesPanel />
    </Page>
  );
}

function UnattributedShare() {
  const [{ query }, here] = [useFilters(), useHere()];
  const breaks = useApi<List<unknown>>("/episodes", { ...query, limit: 1 }).data?.total;
  const unattributed = useApi<List<unknown>>("/episodes", { ...query, kind: "unattributed", limit: 1 }).data
    ?.total;
  const link = (episodes: string, text: string) => (
    <TextLink scroll={false} href={here({ episodes })} className="text-ink underline">
      {text}
    </TextLink>
  );
  if (breaks === 0 && unattributed === 0) return null;
  return (
    <p className="min-h-10 text-muted sm:min-h-5">
      {breaks !== undefined && unattributed !== undefined && (
        <>
          Of the times that a check began to fail, {link("breaks", formatCount(breaks))} trace to an edit and{" "}
          {link(
            "unattributed",
            `${formatCount(unattributed)} (${formatPercent(unattributed / (breaks + unattributed))})`,
          )}{" "}
          are unattributed.
        </>
      )}
    </p>
  );
}
