"use client";
import { FilterBar, ListCard, TopCard, useFilters } from "@/features/analytics/client";
import { useRuleColumn } from "@/features/policies/client";
import type { List } from "@/server/http";
import { useApi } from "@/ui/api";
import { CountLink, Duration, RankedName, TextLink } from "@/ui/cells";
import { plural } from "@/ui/format";
import { Page } from "@/ui/page";
import type { Column } from "@/ui/table";
import { EpisodesPanel } from "./episodes-panel";
import type { FileRow } from "./list-files";

const HINT =
  "A file breaks when an agent edits it and a test, type check, lint or build then fails because of it.";
const rowKey = ({ path }: FileRow) => path;

function useCountColumns(): Column<FileRow>[] {
  const { href, eventsHref } = useFilters();
  return [
    {
      title: "File",
      sortKey: "path",
      cell: ({ path, breaks }, rows) => (
        <RankedName
          text={path}
          href={href("/files", { file: path })}
          share={breaks / Math.max(...rows.map((row) => row.breaks))}
          tone="failed"
        />
      ),
    },
    {
      title: "Breaks",
      sortKey: "breaks",
      width: 80,
      isNumeric: true,
      cell: ({ path, breaks }) => (
        <CountLink count={breaks} href={href("/files", { file: path })} className="text-failed" />
      ),
    },
    {
      title: "Edits",
      sortKey: "edits",
      width: 76,
      isNumeric: true,
      cell: ({ path, edits }) => <CountLink count={edits} href={eventsHref("edits", path)} />,
    },
  ];
}

export function FilesView() {
  const { href, eventsHref, query } = useFilters();
  const unattributed = useApi<List<unknown>>("/episodes", { ...query, kind: "unattributed", limit: 1 }).data
    ?.total;
  const columns: Column<FileRow>[] = [
    ...useCountColumns(),
    {
      title: "Not repaired",
      sortKey: "unrepaired",
      width: 112,
      isNumeric: true,
      cell: ({ path, unrepaired }) => <CountLink count={unrepaired} href={href("/files", { file: path })} />,
    },
    {
      title: "Time to repair",
      sortKey: "repairMs",
      width: 120,
      isNumeric: true,
      cell: ({ repairMs }) => <Duration ms={repairMs} />,
    },
    {
      title: "Rejected edits",
      sortKey: "rejectedEdits",
      width: 120,
      isNumeric: true,
      cell: ({ path, rejectedEdits }) => (
        <CountLink count={rejectedEdits} href={eventsHref("rejected-edits", path)} />
      ),
    },
    ...useRuleColumn(({ path }: FileRow) => ({ kind: "write", subject: path })),
  ];
  return (
    <Page
      title="Broken files"
      lead="Files whose edits were followed by a failing test, type check, lint or build."
    >
      <FilterBar />
      <ListCard
        title="Edited files"
        noun="file"
        path="/files"
        columns={columns}
        rowKey={rowKey}
        defaultSort="-breaks"
        hint={HINT}
      />
      <p className="text-xs text-muted">
        A check that fails again before it passes is the same break.{" "}
        {Boolean(unattributed) && (
          <TextLink href={href("/files", { episodes: "unattributed" })} className="text-ink underline">
            {plural(unattributed ?? 0, "failure")} could not be traced to an edit.
          </TextLink>
        )}
      </p>
      <EpisodesPanel />
    </Page>
  );
}

export function TopFiles() {
  return (
    <TopCard
      title="Broken files"
      path="/files"
      columns={useCountColumns()}
      rowKey={rowKey}
      empty={{ title: "No edited files", hint: HINT }}
    />
  );
}
