import clsx from "clsx";
import Link from "next/link";
import type { ComponentProps } from "react";
import { formatCount, formatDuration } from "./format";
import { Unknown } from "./states";

/** Rows hold hundreds of links to pages that load their own data, so prefetching would only cost requests. */
export function TextLink({ className, ...props }: ComponentProps<typeof Link>) {
  return <Link prefetch={false} className={clsx("link", className)} {...props} />;
}

/** A number that opens what is behind it. */
export function CountLink({ count, href, className }: { count: number; href: string; className?: string }) {
  if (count === 0) return <span className="text-muted">0</span>;
  return (
    <TextLink href={href} className={className}>
      {formatCount(count)}
    </TextLink>
  );
}

export function Duration({ ms }: { ms: number | null }) {
  return ms === null ? <Unknown /> : formatDuration(ms);
}

const FILLS = { accent: "bg-accent-fill/15", failed: "bg-failed-fill/15", block: "bg-block-fill/15" };

interface RankedNameProps {
  text: string;
  href: string;
  /** Its size against the largest row's, from 0 to 1. */
  share: number;
  tone: keyof typeof FILLS;
  note?: string | undefined;
  isPath?: boolean;
}

/** A thinner bar looks like a stray line. */
const MIN_DRAWN_SHARE = 0.03;

/** A command or path, over a bar that shows how it ranks. */
export function RankedName({ text, href, share, tone, note, isPath }: RankedNameProps) {
  return (
    <span className="relative my-1 -ml-2 flex min-h-7 gap-x-2 px-2 max-sm:flex-col max-sm:items-start max-sm:justify-center sm:items-center">
      <span
        aria-hidden
        style={{ width: `${share >= MIN_DRAWN_SHARE ? share * 100 : 0}%` }}
        className={clsx("absolute inset-y-0 left-0 rounded", FILLS[tone])}
      />
      <TextLink
        href={href}
        scroll={false}
        title={text}
        className={clsx("relative max-w-full", isPath ? "truncate-start" : "truncate")}
      >
        <code>{text}</code>
      </TextLink>
      {note && (
        <span className="relative max-w-full shrink-0 truncate text-xs text-muted sm:max-w-2/5">{note}</span>
      )}
    </span>
  );
}

/** A row's figure out of the largest on its page, for a `RankedName`. */
export function shareOf<Key extends string, Row extends Record<Key, number | null>>(
  key: Key,
  row: Row,
  rows: Row[],
): number {
  return (row[key] ?? 0) / Math.max(...rows.map((each) => each[key] ?? 0));
}
