import { useFilters } from "@/features/analytics/client";
import { CountLink, RankedName, shareOf } from "@/ui/cells";
import type { Column } from "@/ui/table";
import type { RunFigures } from "./run-figures";

export const KINDS = {
  command: {
    title: "Command families",
    heading: "Command",
    noun: "command",
    hint: "Commands appear here as Claude Code runs them.",
  },
  tool: {
    title: "Tools",
    heading: "Tool",
    noun: "tool",
    hint: "Tools appear here as Claude Code uses them.",
  },
  server: {
    title: "MCP servers",
    heading: "Server",
    noun: "server",
    hint: "An MCP server appears here when Claude Code calls one of its tools.",
  },
};

type Kind = keyof typeof KINDS;
export type Row = RunFigures & Partial<Record<Kind, string>>;

export const nameOf = (row: Row) => row.command ?? row.tool ?? row.server ?? "";

export function useCountColumns(kind: Kind, familyHref: (family: string) => string): Column<Row>[] {
  const { eventsHref } = useFilters();
  function eventsOf(row: Row, prefix: "" | "failed-") {
    if (kind === "server") return eventsHref(`${prefix}uses`, undefined, { server: row.server });
    return eventsHref(`${prefix}${kind === "tool" ? "uses" : "runs"}`, nameOf(row));
  }
  return [
    {
      title: KINDS[kind].heading,
      sortKey: kind,
      cell: (row, rows) => (
        <RankedName
          text={nameOf(row)}
          href={row.command ? familyHref(row.command) : eventsOf(row, "")}
          share={shareOf("runs", row, rows)}
          tone="accent"
        />
      ),
    },
    {
      title: "Runs",
      sortKey: "runs",
      width: 76,
      isNumeric: true,
      cell: (row) => <CountLink count={row.runs} href={eventsOf(row, "")} />,
    },
    {
      title: "Failures",
      sortKey: "failures",
      width: 84,
      isNumeric: true,
      cell: (row) => (
        <CountLink count={row.failures} href={eventsOf(row, "failed-")} className="text-failed" />
      ),
    },
  ];
}
