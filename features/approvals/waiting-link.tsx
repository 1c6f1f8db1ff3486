"use client";
import { Hand } from "lucide-react";
import Link from "next/link";
import { formatCount, plural } from "@/ui/format";
import type { ApprovalRow } from "./decisions";
import { usePolled } from "./use-polled";

/** Shows only while a session of the viewer's waits for an approval. */
export function WaitingLink() {
  const count = usePolled<{ rows: ApprovalRow[] }>("/approvals").data?.rows.length ?? 0;
  return (
    <span aria-live="polite" className="ml-auto pl-2">
      {count > 0 && (
        <Link
          href="/approvals"
          prefetch={false}
          aria-label={`${formatCount(count)} waiting: open ${plural(count, "approval")}`}
          className="flex h-6 items-center gap-1 rounded-full bg-ask/10 px-2 text-xs font-medium whitespace-nowrap text-ask hover:bg-ask/15"
        >
          <Hand aria-hidden className="size-3" /> {formatCount(count)} waiting
        </Link>
      )}
    </span>
  );
}
