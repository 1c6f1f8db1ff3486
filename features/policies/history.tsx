"use client";
import type { UseQueryResult } from "@tanstack/react-query";
import { useState } from "react";
import { sendJson } from "@/ui/api";
import { Badge } from "@/ui/badge";
import { Button } from "@/ui/button";
import { Card } from "@/ui/card";
import { type Column, Table } from "@/ui/table";
import { Time } from "@/ui/time";
import { useViewer } from "@/ui/viewer";
import type { History, VersionRow } from "./list-versions";
import { ReasonDialog } from "./reason-dialog";

export function HistoryCard({ repoId, query }: { repoId: number; query: UseQueryResult<History> }) {
  const isAdmin = useViewer().role === "admin";
  const [chosen, setChosen] = useState<VersionRow>();
  const latestHash = query.data?.rows.find(({ version }) => version !== null)?.hash;
  const columns: Column<VersionRow>[] = [
    {
      title: "Version",
      width: 124,
      cell: ({ version }) =>
        version === null ? (
          <Badge tone="warn">Not published</Badge>
        ) : (
          <span className="tabular-nums">{version}</span>
        ),
    },
    { title: "Change", cell: ({ summary }) => <span title={summary}>{summary}</span> },
    {
      title: "Reason",
      cell: ({ reason }) => (
        <span className="block py-2 whitespace-normal text-muted wrap-anywhere">{reason}</span>
      ),
    },
    { title: "By", width: 132, cell: ({ author }) => author },
    {
      title: "When",
      width: 92,
      cell: ({ createdAt }) => (
        <span className="text-muted">
          <Time at={createdAt} />
        </span>
      ),
    },
    {
      title: "Publish again",
      width: 104,
      isActions: true,
      cell: (row) =>
        isAdmin &&
        row.hash !== latestHash && (
          <Button look="quiet" size="small" onClick={() => setChosen(row)}>
            {row.version === null ? "Adopt" : "Roll back"}
          </Button>
        ),
    },
  ];
  return (
    <Card title="History" note="Versions never change.">
      <Table
        label="History"
        query={query}
        columns={columns}
        rowKey={({ version, hash }) => version ?? hash}
        empty={null}
        skeletonRows={2}
      />
      {chosen && (
        <ReasonDialog
          title={
            chosen.version === null ? "Adopt the edit made in git" : `Roll back to version ${chosen.version}`
          }
          description="Its rules replace the published ones."
          publish={(reason) => sendJson("POST", `/repos/${repoId}/versions`, { hash: chosen.hash, reason })}
          onClose={() => setChosen(undefined)}
        />
      )}
    </Card>
  );
}
