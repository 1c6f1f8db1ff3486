import clsx from "clsx";
import Link from "next/link";
import type { ReactNode } from "react";
import { CARD } from "./card";
import { Skeleton } from "./states";

interface StatProps {
  label: string;
  /** Undefined while it loads. */
  value: ReactNode;
  note?: ReactNode;
  href?: string | undefined;
}

export function Stat({ label, value, note, href }: StatProps) {
  const className = clsx(
    CARD,
    "flex flex-col gap-1 px-4 py-3",
    href && "transition-colors hover:border-line-strong",
  );
  const content = (
    <>
      <span className="truncate text-muted">{label}</span>
      {value === undefined ? (
        <Skeleton className="h-8 w-20" />
      ) : (
        <span className="truncate text-2xl font-semibold tracking-tight tabular-nums">{value}</span>
      )}
      {note !== undefined && <span className="h-4 truncate text-xs text-muted">{note}</span>}
    </>
  );
  if (!href) return <div className={className}>{content}</div>;
  return (
    <Link prefetch={false} href={href} className={className}>
      {content}
    </Link>
  );
}

/** Five stats in a row, which fold on a phone. */
export function Stats({ children }: { children: ReactNode }) {
  return <div className="grid grid-cols-2 gap-3 max-lg:*:first:col-span-2 lg:grid-cols-5">{children}</div>;
}
