"use client";
import clsx from "clsx";
import Link from "next/link";

interface SectionLinksProps {
  current: string;
  sections: { slug: string; label: string }[];
}

export function SectionLinks({ current, sections }: SectionLinksProps) {
  return (
    <nav aria-label="Settings" className="relative flex gap-1 scroll-x [--behind:var(--page)] border-b">
      {sections.map(({ slug, label }) => (
        <Link
          key={slug}
          href={`/settings/${slug}`}
          prefetch={false}
          aria-current={slug === current ? "page" : undefined}
          ref={(link) => {
            if (slug === current) link?.parentElement?.scrollTo({ left: link.offsetLeft - 96 });
          }}
          className={clsx(
            "flex h-9 shrink-0 items-center border-b-2 px-2.5 font-medium -outline-offset-2",
            slug === current ? "border-accent" : "border-transparent text-muted hover:text-ink",
          )}
        >
          {label}
        </Link>
      ))}
    </nav>
  );
}
