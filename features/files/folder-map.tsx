"use client";
import { useFilters } from "@/features/analytics/client";
import type { List } from "@/server/http";
import { useApi } from "@/ui/api";
import { Card } from "@/ui/card";
import { TextLink } from "@/ui/cells";
import { formatPercent, plural } from "@/ui/format";
import { EmptyState, LoadError } from "@/ui/states";
import { heatColour, Treemap } from "@/ui/treemap";
import { useHere } from "@/ui/use-here";
import type { FolderRow } from "./list-files";

/** With fewer edits than this, a folder's rate is mostly chance, and would stretch the scale for all the others. */
const MIN_EDITS = 10;
/** Rates that differ by less than this should look alike. */
const MIN_SPAN = 0.05;

const rateOf = ({ breaks, edits }: Pick<FolderRow, "breaks" | "edits">) => breaks / edits;

/** The break rates that get the palest and the strongest colour. */
function findScale(rows: FolderRow[]) {
  const busy = rows.filter(({ edits }) => edits >= MIN_EDITS);
  const rates = (busy.length > 0 ? busy : rows).map(rateOf);
  const low = busy.length > 1 ? Math.min(...rates) : 0;
  return { low, high: Math.max(...rates, low + MIN_SPAN) };
}

export function FolderMap({ under }: { under: string }) {
  const here = useHere();
  const query = useApi<List<FolderRow>>("/folders", { ...useFilters().query, under, limit: 40 });
  const { rows = [], total } = query.data ?? {};
  // The list below says that there are no edits, and what to do.
  if (total === 0 && under === "") return null;
  const { low, high } = findScale(rows);
  const tiles = rows.map(({ repoId, name, path, edits, breaks }) => ({
    name,
    note: `${plural(breaks, "break")} in ${plural(edits, "edit")}`,
    shortNote: plural(breaks, "break"),
    size: edits,
    heat: Math.max(0, Math.min(1, (rateOf({ breaks, edits }) - low) / (high - low))),
    href: here(
      path === "" || path.endsWith("/")
        ? { repo: repoId, under: path, page: null }
        : { fileRepo: repoId, file: path },
    ),
  }));
  const folders = under.match(/[^/]*\//g) ?? [];
  const trail = folders.length > 0 && (
    <nav aria-label="Folder" className="font-mono text-xs">
      <TextLink scroll={false} href={here({ under: null, page: null })} className="text-muted underline">
        root/
      </TextLink>
      {folders.map((folder, index) => (
        <TextLink
          key={index}
          scroll={false}
          href={here({ under: folders.slice(0, index + 1).join(""), page: null })}
        >
          {folder}
        </TextLink>
      ))}
    </nav>
  );
  const scale = rows.length > 0 && (
    <p className="flex items-center gap-1.5 text-xs text-muted tabular-nums">
      <span className="mr-1">Break rate</span>
      {rows.some((row) => rateOf(row) < low) && "≤"}
      {formatPercent(low)}
      <span className="sr-only">to</span>
      <span
        aria-hidden
        className="h-2 w-20 rounded-xs"
        style={{ background: `linear-gradient(to right in oklab, ${heatColour(0)}, ${heatColour(1)})` }}
      />
      {rows.some((row) => rateOf(row) > high) && "≥"}
      {formatPercent(high)}
    </p>
  );
  return (
    <Card title="Where edits break things" actions={trail}>
      <div className="flex h-80 flex-col p-2 pb-0 sm:h-56">
        {query.isError ? (
          <LoadError query={query} />
        ) : total === 0 ? (
          <EmptyState title="No edits in this range" />
        ) : (
          total && <Treemap tiles={tiles} total={total} />
        )}
      </div>
      <div className="flex h-9 items-center justify-between gap-3 px-4 whitespace-nowrap">
        <p className="truncate text-xs text-muted">Size: edits</p>
        {scale}
      </div>
    </Card>
  );
}
