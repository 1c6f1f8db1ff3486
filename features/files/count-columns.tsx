import { useFilters } from "@/features/analytics/client";
import type { Params } from "@/ui/api";
import { CountLink, RankedName, shareOf } from "@/ui/cells";
import type { Column } from "@/ui/table";
import type { FileRow } from "./list-files";

export const HINT =
  "A file breaks when an agent edits it and a test, type check, lint or build then fails because of it.";
export const rowKey = ({ repoId, path }: FileRow) => `${repoId}:${path}`;
export const episodesOf = ({ repoId, path }: FileRow) => ({ file: path, fileRepo: repoId });

export function useCountColumns(link: (params: Params) => string, namesRepos: boolean): Column<FileRow>[] {
  const { eventsHref } = useFilters();
  return [
    {
      title: "File",
      sortKey: "path",
      cell: (row, rows) => (
        <RankedName
          text={row.path}
          isPath
          note={namesRepos && rows.some(({ repoId }) => repoId !== row.repoId) ? row.repo : undefined}
          href={link(episodesOf(row))}
          share={shareOf("breaks", row, rows)}
          tone="failed"
        />
      ),
    },
    {
      title: "Breaks",
      sortKey: "breaks",
      width: 76,
      isNumeric: true,
      cell: (row) => <CountLink count={row.breaks} href={link(episodesOf(row))} className="text-failed" />,
    },
    {
      title: "Edits",
      sortKey: "edits",
      width: 68,
      isNumeric: true,
      cell: ({ path, edits, repoId }) => (
        <CountLink count={edits} href={eventsHref("edits", path, { repo: repoId })} />
      ),
    },
  ];
}
