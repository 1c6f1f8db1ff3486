"use client";
import { hierarchy, treemap, treemapSquarify } from "d3-hierarchy";
import Link from "next/link";
import { useCallback, useState } from "react";
import { formatCount } from "./format";

export interface Tile {
  /** A path. Its last part is what tells tiles apart, so that comes first. */
  name: string;
  note: string;
  /** For a tile with no room for `note`. */
  shortNote: string;
  size: number;
  /** From 0 to 1: how strongly it is coloured. */
  heat: number;
  href: string;
}

interface Branch {
  /** A leaf without one stands for the tiles that were left out. */
  tile?: Tile;
  size?: number;
  children?: Branch[];
}

type Box = Record<"left" | "top" | "width" | "height", number>;

/** The least that a label needs, in pixels. */
const MIN = { width: 108, height: 48 };
/** Labels are wide, so tiles are laid out as squares and then stretched by this much. */
const STRETCH = 2;
/** A tile that would need more than this to hold its label is left out, since its size would mislead. */
const MAX_ENLARGEMENT = 5;
const TILE = "absolute overflow-hidden rounded-md border-2 border-surface px-2 py-1 text-xs";

export const heatColour = (heat: number) =>
  `color-mix(in oklab, var(--failed-fill) ${Math.round(heat * 65)}%, var(--raised))`;

function place(leaves: Branch[], { width, height }: DOMRectReadOnly) {
  const root = hierarchy<Branch>({ children: leaves }).sum(({ size }) => size ?? 0);
  const arrange = treemap<Branch>()
    .tile(treemapSquarify.ratio(1))
    .size([width / STRETCH, height])
    .round(true);
  return arrange(root)
    .leaves()
    .map(({ data: { tile }, x0, x1, y0, y1 }) => ({
      tile,
      box: { left: x0 * STRETCH, top: y0, width: (x1 - x0) * STRETCH, height: y1 - y0 },
    }));
}

/** As many of the tiles as can each be labelled. One that is too small for that is drawn a little larger. */
function layOut(tiles: Tile[], total: number, frame: DOMRectReadOnly) {
  const sum = (some: Tile[]) => some.reduce((all, { size }) => all + size, 0);
  const least = (sum(tiles) * 2 * MIN.width * MIN.height) / (frame.width * frame.height);
  for (let count = tiles.filter(({ size }) => size * MAX_ENLARGEMENT >= least).length || 1; ; count--) {
    const leaves: Branch[] = tiles
      .slice(0, count)
      .map((tile) => ({ tile, size: Math.max(tile.size, least) }));
    if (count < total) leaves.push({ size: Math.max(sum(tiles.slice(count)), least) });
    const placed = place(leaves, frame);
    const fits = placed.every(
      ({ tile, box }) => !tile || (box.width >= MIN.width && box.height >= MIN.height),
    );
    if (fits || count <= 1) return { placed, leftOut: total - count };
  }
}

/** Fills its parent, which sets the size. `tiles` are the largest of `total`, largest first. Each is a link. */
export function Treemap({ tiles, total }: { tiles: Tile[]; total: number }) {
  const [frame, setFrame] = useState<DOMRectReadOnly>();
  const measure = useCallback((element: HTMLDivElement) => {
    const observer = new ResizeObserver(([entry]) => setFrame(entry?.contentRect));
    observer.observe(element);
    return () => observer.disconnect();
  }, []);
  const layout = frame && layOut(tiles, total, frame);
  return (
    <div ref={measure} className="relative size-full overflow-hidden">
      {layout?.placed.map(({ tile, box }) =>
        tile ? (
          <TileLink key={tile.href} tile={tile} box={box} />
        ) : (
          <p
            key="rest"
            style={box}
            className={`${TILE} content-center text-center text-muted outline -outline-offset-3 outline-line-strong outline-dashed`}
          >
            {formatCount(layout.leftOut)} more
          </p>
        ),
      )}
    </div>
  );
}

function TileLink({ tile, box }: { tile: Tile; box: Box }) {
  const [, parent, own] = /^(.*\/)?([^/]+\/?)$/.exec(tile.name) ?? [];
  return (
    <Link
      href={tile.href}
      prefetch={false}
      scroll={false}
      title={`${tile.name}: ${tile.note}`}
      aria-label={`${tile.name}: ${tile.note}`}
      style={{ ...box, background: heatColour(tile.heat) }}
      className={`${TILE} -outline-offset-2 hover:brightness-95`}
    >
      <code className="block truncate font-semibold">{own ?? tile.name}</code>
      {parent && box.height >= 60 && <code className="block truncate">{parent}</code>}
      <span className="block truncate">
        {box.width > tile.note.length * 6 + 20 ? tile.note : tile.shortNote}
      </span>
    </Link>
  );
}
