"use client";
import { sendJson, useApi, useChange } from "@/ui/api";
import { Button } from "@/ui/button";
import { Card } from "@/ui/card";
import { Diff } from "@/ui/diff";
import { ErrorText } from "@/ui/form";
import { Time } from "@/ui/time";
import { useViewer } from "@/ui/viewer";
import type { ProposalRow } from "./proposals";

export function ProposalsCard({ repoId }: { repoId: number }) {
  const rows = useApi<{ rows: ProposalRow[] }>(`/repos/${repoId}/proposals`).data?.rows;
  if (!rows?.length) return null;
  return (
    <Card title="Proposals" note="They wait for an admin.">
      <ul className="divide-y">
        {rows.map((row) => (
          <Proposal key={row.id} proposal={row} />
        ))}
      </ul>
    </Card>
  );
}

function Proposal({
  proposal: { id, summary, reason, author, authorId, createdAt, diff },
}: {
  proposal: ProposalRow;
}) {
  const viewer = useViewer();
  const decide = useChange((method: "POST" | "DELETE") => sendJson(method, `/proposals/${id}`));
  return (
    <li className="flex flex-col gap-2 px-4 py-3">
      <div className="flex flex-wrap items-center gap-2">
        <div className="min-w-0 flex-1 basis-64 wrap-anywhere">
          <p className="font-medium">{summary}</p>
          <p className="text-muted">
            {reason} · {author} · <Time at={createdAt} />
          </p>
        </div>
        {(viewer.role === "admin" || viewer.id === authorId) && (
          <Button onClick={() => decide.mutate("DELETE")}>
            {viewer.id === authorId ? "Withdraw" : "Decline"}
          </Button>
        )}
        {viewer.role === "admin" && (
          <Button look="primary" disabled={decide.isPending} onClick={() => decide.mutate("POST")}>
            Publish
          </Button>
        )}
      </div>
      <Diff lines={diff} />
      <ErrorText error={decide.error} />
    </li>
  );
}
