"use client";
import clsx from "clsx";
import { CircleCheck, GitCommitHorizontal } from "lucide-react";
import { CsvLink } from "@/features/analytics/client";
import { RECORDER_PATH } from "@/features/repos/client";
import type { AdoptionRow } from "@/features/rollout";
import { useApi } from "@/ui/api";
import { Badge } from "@/ui/badge";
import { Card } from "@/ui/card";
import { plural } from "@/ui/format";
import { EmptyState } from "@/ui/states";
import { type Column, Table } from "@/ui/table";
import { Time } from "@/ui/time";

const useAdoption = (repoId: number) =>
  useApi<{ rows: AdoptionRow[] }>(`/repos/${repoId}/adoption`, { limit: 1000 });

/** Published is not enforced: this says on how many machines it is. */
export function AdoptionNotice({ repoId, version }: { repoId: number; version: number | undefined }) {
  const rows = useAdoption(repoId).data?.rows;
  const current = rows?.filter(({ state }) => state === "current").length ?? 0;
  const isEverywhere = current > 0 && current === rows?.length;
  const Icon = isEverywhere ? CircleCheck : GitCommitHorizontal;
  const isLoaded = rows !== undefined && version !== undefined;
  return (
    <output
      className={clsx(
        "flex min-h-10.5 items-start gap-2.5 rounded-lg border px-4 py-2.5",
        isLoaded && !isEverywhere ? "border-warn-fill/40 bg-warn-fill/10" : "bg-surface",
      )}
    >
      {isLoaded && (
        <>
          <Icon
            aria-hidden
            className={clsx("mt-0.5 size-4 shrink-0", isEverywhere ? "text-accent" : "text-warn")}
          />
          <span>
            Version {version} is published, and{" "}
            {rows.length === 0
              ? "no machine has reported yet"
              : `runs on ${current} of ${plural(rows.length, "machine")}`}
            .{" "}
            {current === 0 && (
              <>
                To enforce it, run{" "}
                <code className="font-medium wrap-anywhere">node {RECORDER_PATH} pull</code> at the
                repository’s root, and commit.
              </>
            )}
            {current > 0 && !isEverywhere && "Once it is committed, the others get it with git pull."}
          </span>
        </>
      )}
    </output>
  );
}

const STATES = {
  current: ({ version }: AdoptionRow) => <Badge tone="good">v{version}, the latest</Badge>,
  behind: ({ version }: AdoptionRow) => <Badge tone="warn">v{version}, behind</Badge>,
  edited: () => <Badge tone="warn">Edited in git</Badge>,
  none: () => <Badge tone="failed">No readable policy</Badge>,
};

const COLUMNS: Column<AdoptionRow>[] = [
  {
    title: "Machine",
    cell: ({ machine, problems }) => (
      <>
        {machine}
        {problems?.map((problem) => (
          <p key={problem} className="pb-1 text-xs whitespace-normal text-failed">
            {problem}
          </p>
        ))}
      </>
    ),
  },
  { title: "Runs", width: 160, cell: (row) => STATES[row.state](row) },
  { title: "Person", width: 160, cell: ({ person }) => person },
  { title: "Branch", cell: ({ branch }) => <code>{branch}</code> },
  {
    title: "Last event",
    width: 110,
    cell: ({ lastAt }) => (
      <span className="text-muted">
        <Time at={lastAt} />
      </span>
    ),
  },
];

export function AdoptionCard({ repoId }: { repoId: number }) {
  return (
    <Card
      title="Adoption"
      note="The policy that judged each machine’s last event."
      actions={<CsvLink path={`/repos/${repoId}/adoption`} params={{}} isReady />}
    >
      <Table
        label="Adoption"
        query={useAdoption(repoId)}
        columns={COLUMNS}
        rowKey={({ id }) => id}
        empty={
          <EmptyState title="No machine has reported yet">
            A machine shows here after its first event.
          </EmptyState>
        }
      />
    </Card>
  );
}
