"use client";
import { useState } from "react";
import { type Params, sendJson, useApi } from "@/ui/api";
import { Badge } from "@/ui/badge";
import { Button } from "@/ui/button";
import { Card } from "@/ui/card";
import { Diff } from "@/ui/diff";
import { LoadError, Skeleton } from "@/ui/states";
import { Time } from "@/ui/time";
import { useViewer } from "@/ui/viewer";
import type { DiffLine } from "./diff";
import type { VersionRow } from "./list-versions";
import { ReasonDialog } from "./reason-dialog";

const AT_A_TIME = 20;

export function HistoryCard({ repoId }: { repoId: number }) {
  const query = useApi<{ rows: VersionRow[] }>(`/repos/${repoId}/versions`);
  const [shown, setShown] = useState(AT_A_TIME);
  const rows = query.data?.rows;
  const latest = rows?.find(({ version }) => version !== null);
  const baseOf = ({ baseVersion }: VersionRow) =>
    rows?.find(({ version }) => version !== null && version === baseVersion);
  return (
    <Card title="History" note="Versions never change. Rolling back publishes a new one.">
      {query.isError && <LoadError query={query} />}
      <ol className="divide-y">
        {latest &&
          rows
            ?.slice(0, shown)
            .map((row) => (
              <Version
                key={row.version ?? row.hash}
                repoId={repoId}
                row={row}
                base={baseOf(row)}
                latest={latest}
              />
            ))}
      </ol>
      {query.isPending && <Skeleton className="m-4 h-24" />}
      {rows && rows.length > shown && (
        <Button className="m-4" onClick={() => setShown(shown + AT_A_TIME)}>
          Show earlier versions
        </Button>
      )}
    </Card>
  );
}

function Version({
  repoId,
  row,
  base,
  latest,
}: {
  repoId: number;
  row: VersionRow;
  base: VersionRow | undefined;
  latest: VersionRow;
}) {
  const { version, hash, summary, reason, evidence, wasReady, author, createdAt } = row;
  const isAdmin = useViewer().role === "admin";
  const [showsDiff, setShowsDiff] = useState(false);
  const [isRestoring, setIsRestoring] = useState(false);
  return (
    <li
      aria-label={version === null ? summary : `Version ${version}`}
      className="flex flex-col gap-2 px-4 py-3"
    >
      <div className="flex flex-wrap items-center gap-x-3 gap-y-1">
        <div className="min-w-0 flex-1 basis-64">
          <p className="flex flex-wrap items-center gap-2 font-medium wrap-anywhere">
            {version === null ? <Badge tone="warn">Not published</Badge> : <Badge>v{version}</Badge>}
            {summary}
            {wasReady === false && <Badge tone="warn">Without enough evidence</Badge>}
          </p>
          <p className="mt-0.5 text-muted wrap-anywhere">
            {[reason, evidence, author].filter(Boolean).join(" · ")} · <Time at={createdAt} />
          </p>
        </div>
        <Button look="quiet" size="small" aria-expanded={showsDiff} onClick={() => setShowsDiff(!showsDiff)}>
          Diff
        </Button>
        {isAdmin && (
          <Button
            size="small"
            className="w-20"
            disabled={hash === latest.hash}
            onClick={() => setIsRestoring(true)}
          >
            {version === null ? "Adopt" : "Roll back"}
          </Button>
        )}
      </div>
      {showsDiff && <PolicyDiff repoId={repoId} params={{ from: base?.hash, to: hash }} />}
      {isRestoring && (
        <ReasonDialog
          title={version === null ? "Adopt the edit made in git" : `Roll back to version ${version}`}
          description={`This is what changes from version ${latest.version}.`}
          send={(why) =>
            sendJson("POST", `/repos/${repoId}/versions`, { hash, reason: why, baseVersion: latest.version })
          }
          onClose={() => setIsRestoring(false)}
        >
          <PolicyDiff repoId={repoId} params={{ restore: hash, version: latest.version }} />
        </ReasonDialog>
      )}
    </li>
  );
}

function PolicyDiff({ repoId, params }: { repoId: number; params: Params }) {
  const query = useApi<{ rows: DiffLine[] }>(`/repos/${repoId}/diff`, params, { isLive: false });
  if (query.isError) return <LoadError query={query} />;
  return query.data ? <Diff lines={query.data.rows} /> : <Skeleton className="h-14" />;
}
