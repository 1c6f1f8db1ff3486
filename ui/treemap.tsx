"use client";
import { hierarchy, treemap } from "d3-hierarchy";
import Link from "next/link";
import { useCallback, useState } from "react";

export interface Tile {
  /** A path. Its last part is what tells tiles apart, so that comes first. */
  name: string;
  note: string;
  size: number;
  /** From 0 to 1: how strongly it is coloured. */
  heat: number;
  href: string;
}

interface Branch {
  tile?: Tile;
  children?: Branch[];
}

function layOut(tiles: Tile[], { width, height }: DOMRectReadOnly) {
  const root = hierarchy<Branch>({ children: tiles.map((tile) => ({ tile })) });
  const place = treemap<Branch>().size([width, height]).round(true);
  return place(root.sum(({ tile }) => tile?.size ?? 0)).leaves();
}

/** Fills its parent, which sets the size. Each tile is a link. */
export function Treemap({ tiles }: { tiles: Tile[] }) {
  const [frame, setFrame] = useState<DOMRectReadOnly>();
  const measure = useCallback((element: HTMLDivElement) => {
    const observer = new ResizeObserver(([entry]) => setFrame(entry?.contentRect));
    observer.observe(element);
    return () => observer.disconnect();
  }, []);
  return (
    <div ref={measure} className="relative size-full overflow-hidden">
      {frame &&
        layOut(tiles, frame).map(
          ({ data: { tile }, x0, x1, y0, y1 }) =>
            tile && (
              <TileLink key={tile.href} tile={tile} left={x0} top={y0} width={x1 - x0} height={y1 - y0} />
            ),
        )}
    </div>
  );
}

function TileLink({ tile, ...box }: { tile: Tile } & Record<"left" | "top" | "width" | "height", number>) {
  const [, parent, own] = /^(.*\/)?([^/]+\/?)$/.exec(tile.name) ?? [];
  return (
    <Link
      href={tile.href}
      prefetch={false}
      scroll={false}
      title={`${tile.name}: ${tile.note}`}
      aria-label={`${tile.name}: ${tile.note}`}
      style={{
        ...box,
        background: `color-mix(in oklab, var(--failed-fill) ${Math.round(tile.heat * 45)}%, var(--raised))`,
      }}
      className="absolute overflow-hidden rounded-md border-2 border-surface -outline-offset-2 hover:brightness-95"
    >
      {box.width > 64 && box.height > 44 && (
        <span className="block px-2 py-1.5">
          <code className="block truncate font-medium">{own ?? tile.name}</code>
          {parent && box.height > 62 && <code className="block truncate">{parent}</code>}
          <span className="block truncate text-xs">{tile.note}</span>
        </span>
      )}
    </Link>
  );
}
