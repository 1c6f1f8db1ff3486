"use client";
import { parseAsInteger, parseAsString, parseAsStringLiteral, useQueryStates } from "nuqs";
import { useState } from "react";
import { useFilters } from "@/features/analytics/client";
import { useRepos } from "@/features/repos/client";
import type { List } from "@/server/http";
import { type Params, useApi } from "@/ui/api";
import { Badge } from "@/ui/badge";
import { TextLink } from "@/ui/cells";
import { Dialog } from "@/ui/dialog";
import { formatDuration, plural } from "@/ui/format";
import { Pager } from "@/ui/pager";
import { EmptyState, LoadError, Skeleton } from "@/ui/states";
import { Time } from "@/ui/time";
import type { EpisodeRow } from "./list-episodes";

const PAGE_SIZE = 25;
const OPEN = {
  file: parseAsString,
  fileRepo: parseAsInteger,
  episodes: parseAsStringLiteral(["breaks", "unrepaired", "unattributed"]),
};
const BLAME = {
  named: "The check’s output named this file, which was edited before it failed.",
  "only-edit": "This was the only file edited since the check passed.",
  tested: "Of the files edited since the check passed, this is the one that the failing test is named after.",
  flaky: "It passed again with nothing changed, so no file is blamed.",
  "test-first": "A test was written before the code that it tests, so no file is blamed.",
  "already-failing": "It failed without the edit too, so no file is blamed.",
  "other-session": "Another session was editing this checkout, so no file is blamed.",
};

/** The episodes that the URL asks for: one file's, all breaks, or the failures that no edit explains. */
export function EpisodesPanel() {
  const [{ file, fileRepo, episodes }, setOpen] = useQueryStates(OPEN, { history: "push" });
  if (file === null && episodes === null) return null;
  const isUnattributed = episodes === "unattributed";
  return (
    <Dialog
      shape="panel"
      title={file ?? (isUnattributed ? "Unattributed failures" : "Breaks")}
      description={
        isUnattributed
          ? "Checks that failed with no edit to explain it."
          : "Each break, from the edit to the check that passed again."
      }
      onClose={() => void setOpen(null)}
    >
      <Episodes params={{ path: file, kind: episodes, ...(fileRepo && { repo: fileRepo }) }} />
    </Dialog>
  );
}

function Episodes({ params }: { params: Params }) {
  const { query: filters } = useFilters();
  const repo = useRepos().data?.rows.find(({ id }) => id === (params.repo ?? filters.repo));
  const [page, setPage] = useState(1);
  const query = useApi<List<EpisodeRow>>("/episodes", {
    ...filters,
    ...params,
    limit: PAGE_SIZE,
    offset: (page - 1) * PAGE_SIZE,
  });
  if (query.isError) return <LoadError query={query} />;
  if (!query.data) return <Skeleton className="h-28" />;
  if (query.data.total === 0)
    return <EmptyState title="No breaks">No failing check was traced to an edit here.</EmptyState>;
  return (
    <>
      <p className="font-medium wrap-anywhere">
        {plural(query.data.total, params.kind === "unattributed" ? "failure" : "break")}
        {params.kind === "unrepaired" && " not repaired"}
        {repo && ` in ${repo.label}`}
      </p>
      <ol className="flex flex-col gap-3">
        {query.data.rows.map((episode) => (
          <Episode
            key={`${episode.checkId}${episode.path}${episode.family}`}
            episode={episode}
            showsPath={!params.path}
          />
        ))}
      </ol>
      <Pager page={page} pageSize={PAGE_SIZE} total={query.data.total} onPage={setPage} />
    </>
  );
}

function Episode({ episode, showsPath }: { episode: EpisodeRow; showsPath: boolean }) {
  const { href } = useFilters();
  const { path, blame, family, failures, brokeAt, fixedAt, editId, checkId, fixId, excerpt, session } =
    episode;
  const links = { "The edit": editId, "The failing check": checkId, "The passing check": fixId };
  return (
    <li className="flex flex-col gap-2 rounded-lg border p-3">
      <div className="flex flex-wrap items-center gap-2">
        <span className="wrap-anywhere">
          <code className="font-medium">{family}</code> failed{" "}
          {failures === 1 ? "once" : plural(failures, "time")}
        </span>
        {fixedAt ? (
          <Badge tone="good">Repaired in {formatDuration(Date.parse(fixedAt) - Date.parse(brokeAt))}</Badge>
        ) : (
          <Badge tone="failed">Still broken</Badge>
        )}
        <span className="ml-auto text-muted">
          <Time at={brokeAt} />
        </span>
      </div>
      {showsPath && path && <code className="wrap-anywhere">{path}</code>}
      {excerpt && (
        <pre className="rounded-md bg-raised px-2.5 py-2 leading-5 whitespace-pre-wrap wrap-anywhere">
          {excerpt}
        </pre>
      )}
      {blame && <p className="text-muted">{BLAME[blame]}</p>}
      {session !== null && (
        <div className="flex flex-wrap gap-x-4">
          {Object.entries(links).map(
            ([label, event]) =>
              event && (
                <TextLink
                  key={label}
                  href={href(`/sessions/${encodeURIComponent(session)}`, { event })}
                  className="text-accent"
                >
                  {label}
                </TextLink>
              ),
          )}
        </div>
      )}
    </li>
  );
}
