"use client";
import { useRouter } from "next/navigation";
import { ResponsiveContainer, Treemap as Chart } from "recharts";

export type Tile = {
  /** A path. Its last part is what tells tiles apart, so that comes first. */
  name: string;
  note: string;
  size: number;
  /** From 0 to 1: how strongly it is coloured. */
  heat: number;
  href: string;
};

type Box = Record<"x" | "y" | "width" | "height" | "index" | "depth", number>;

/** Fills its parent, which sets the size. Each tile is a link. */
export default function Treemap({ tiles }: { tiles: Tile[] }) {
  const router = useRouter();
  function draw({ x, y, width, height, index, depth }: Box) {
    const tile = tiles[index];
    if (!tile || depth === 0) return <g />;
    const [, parent, own] = /^(.*\/)?([^/]+\/?)$/.exec(tile.name) ?? [];
    return (
      <foreignObject x={x} y={y} width={width} height={height}>
        <a
          href={tile.href}
          title={`${tile.name}: ${tile.note}`}
          aria-label={`${tile.name}: ${tile.note}`}
          onClick={(event) => {
            if (event.metaKey || event.ctrlKey) return;
            event.preventDefault();
            router.push(tile.href, { scroll: false });
          }}
          style={{
            background: `color-mix(in oklab, var(--failed-fill) ${Math.round(tile.heat * 45)}%, var(--raised))`,
          }}
          className="block size-full overflow-hidden rounded-md border-2 border-surface -outline-offset-2 hover:brightness-95"
        >
          {width > 64 && height > 44 && (
            <span className="block px-2 py-1.5">
              <code className="block truncate font-medium">{own ?? tile.name}</code>
              {parent && height > 62 && <code className="block truncate">{parent}</code>}
              <span className="block truncate text-xs">{tile.note}</span>
            </span>
          )}
        </a>
      </foreignObject>
    );
  }
  return (
    <ResponsiveContainer>
      <Chart data={tiles} dataKey="size" isAnimationActive={false} content={draw} />
    </ResponsiveContainer>
  );
}
