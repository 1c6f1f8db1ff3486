import clsx from "clsx";
import type { ReactNode } from "react";
import { Button } from "./button";

export function Skeleton({ className }: { className?: string }) {
  return (
    <span aria-hidden className={clsx("block rounded bg-raised motion-safe:animate-pulse", className)} />
  );
}

export function EmptyState({
  title,
  children,
  action,
}: {
  title: string;
  children?: ReactNode;
  action?: ReactNode;
}) {
  return (
    <div className="flex min-h-44 flex-1 flex-col items-center justify-center gap-1 px-6 py-8 text-center">
      <p className="font-medium">{title}</p>
      {children && <p className="max-w-md text-muted">{children}</p>}
      {action && <div className="mt-3 empty:hidden">{action}</div>}
    </div>
  );
}

export function LoadError({ query }: { query: { error: Error | null; refetch(): unknown } }) {
  return (
    <div role="alert">
      <EmptyState
        title="This could not be loaded"
        action={<Button onClick={() => query.refetch()}>Try again</Button>}
      >
        {query.error?.message}
      </EmptyState>
    </div>
  );
}

export function Unknown() {
  return (
    <span title="Unknown" className="text-muted">
      –
    </span>
  );
}
