"use client";
import { ChevronRight } from "lucide-react";
import Link from "next/link";
import { buttonClass } from "@/ui/button";
import { ErrorText } from "@/ui/form";
import { SoloPage } from "@/ui/solo-page";
import { Skeleton } from "@/ui/states";
import type { ApprovalRow } from "./decisions";
import { usePolled } from "./use-polled";

/** It has no buttons that decide, since its rows move as requests come and go. */
export function ApprovalList() {
  const { data, error } = usePolled<{ rows: ApprovalRow[] }>("/approvals");
  return (
    <SoloPage title="Approvals" lead="Calls that your Claude Code sessions are waiting to make.">
      <ErrorText error={error} />
      {!data && !error && <Skeleton className="h-24" />}
      {data?.rows.length === 0 && (
        <div className="rounded-lg border bg-page px-4 py-5 text-center">
          <p className="font-medium">Nothing is waiting</p>
          <p className="mt-1 text-muted">
            Requests appear here from each machine where you have run{" "}
            <code className="whitespace-nowrap">hookline approval on</code>.
          </p>
        </div>
      )}
      {data && data.rows.length > 0 && (
        <ul className="divide-y rounded-lg border">
          {data.rows.map(({ id, tool, repo, call }) => (
            <li key={id}>
              <Link href={`/approvals/${id}`} className="flex items-center gap-2 px-3 py-2.5 hover:bg-raised">
                <span className="min-w-0 flex-1 *:block *:truncate">
                  <span className="font-medium">
                    {tool} in {repo}
                  </span>
                  <code className="text-muted">{call?.fields[0]?.value.slice(0, 200)}</code>
                </span>
                <ChevronRight aria-hidden className="size-4 shrink-0 text-muted" />
              </Link>
            </li>
          ))}
        </ul>
      )}
      <Link href="/" className={buttonClass({ size: "large" })}>
        Open the dashboard
      </Link>
    </SoloPage>
  );
}
