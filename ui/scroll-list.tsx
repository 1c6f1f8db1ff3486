"use client";
import { ArrowDown, ArrowUp } from "lucide-react";
import { type ReactNode, useEffect, useRef, useState } from "react";

/** Fills its parent, a column. Where its items do not fit, it says how many are below, since a scrollbar may not show. */
export function ScrollList({ children }: { children: ReactNode[] }) {
  const ref = useRef<HTMLUListElement>(null);
  const [below, setBelow] = useState<number>();

  useEffect(() => {
    const list = ref.current;
    if (!list) return undefined;
    const count = () => {
      const edge = list.getBoundingClientRect().bottom + 1;
      const cut = [...list.children].filter((item) => item.getBoundingClientRect().bottom > edge);
      setBelow(list.scrollHeight > list.clientHeight ? cut.length : undefined);
    };
    const observer = new ResizeObserver(count);
    for (const element of [list, ...list.children]) observer.observe(element);
    list.addEventListener("scroll", count);
    return () => {
      observer.disconnect();
      list.removeEventListener("scroll", count);
    };
  }, [children]);

  const move = (list: HTMLElement) =>
    list.scrollBy({ top: below ? list.clientHeight * 0.8 : -list.scrollTop });
  const Arrow = below ? ArrowDown : ArrowUp;
  return (
    <>
      <ul ref={ref} className="min-h-0 flex-1 divide-y overflow-y-auto motion-safe:scroll-smooth">
        {children}
      </ul>
      {below !== undefined && (
        <button
          type="button"
          onClick={() => ref.current && move(ref.current)}
          className="flex h-9 shrink-0 items-center justify-center gap-1 rounded-b-lg border-t text-muted -outline-offset-2 hover:text-ink"
        >
          {below ? `${below} more` : "Back to the top"} <Arrow aria-hidden className="size-3.5" />
        </button>
      )}
    </>
  );
}
