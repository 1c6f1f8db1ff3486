"use client";
import { useFilters } from "@/features/analytics/client";
import type { List } from "@/server/http";
import { useApi } from "@/ui/api";
import { Card } from "@/ui/card";
import { TextLink } from "@/ui/cells";
import { plural } from "@/ui/format";
import { EmptyState, LoadError } from "@/ui/states";
import { Treemap } from "@/ui/treemap";
import { useHere } from "@/ui/use-here";
import type { FolderRow } from "./list-files";

/** A folder in which this share of edits, or more, breaks something gets the full colour. */
const HOTTEST_RATE = 0.2;

export function FolderMap({ under }: { under: string }) {
  const here = useHere();
  const query = useApi<List<FolderRow>>("/folders", { ...useFilters().query, under, limit: 40 });
  const tiles = query.data?.rows.map(({ repoId, name, path, edits, breaks }) => ({
    name,
    note: `${plural(breaks, "break")} in ${plural(edits, "edit")}`,
    size: edits,
    heat: Math.min(1, breaks / edits / HOTTEST_RATE),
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
  return (
    <Card
      title="Where edits break things"
      note="Larger has more edits; stronger colour breaks more often."
      actions={trail}
    >
      <div className="flex h-52 flex-col p-2">
        {query.isError ? (
          <LoadError query={query} />
        ) : tiles?.length === 0 ? (
          <EmptyState title="No edits in this range" />
        ) : (
          tiles && <Treemap tiles={tiles} />
        )}
      </div>
    </Card>
  );
}
