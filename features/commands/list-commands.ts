import * as v from "valibot";
import { listEntries, sortRows, sortSchema, toSlice } from "@/features/analytics";
import { type List, type Page, slice } from "@/server/http";
import { FIGURE_COLUMNS, type RunFigures, runFigures, withDurations } from "./run-figures";

/** A list of run figures under a name such as `command`. */
function defineList<Name extends string>(column: Name, counted: Parameters<typeof runFigures>[1]) {
  const columns = [column, ...FIGURE_COLUMNS];
  const querySchema = v.object({ ...listEntries, sort: sortSchema("-runs", columns) });
  async function load(
    query: v.InferOutput<typeof querySchema>,
    page: Page,
  ): Promise<List<Record<Name, string> & RunFigures>> {
    const figures = await runFigures(await toSlice(query), counted, query.q);
    const rows = [...figures].map(([name, row]) => ({ [column]: name, ...row }));
    const pageOf = <Row extends object>(all: Row[]) =>
      slice(sortRows(all, query.sort, "-runs", column), page);
    const isByCount = rows[0] && query.sort.replace(/^-/, "") in rows[0];
    const listed = isByCount ? pageOf(rows).rows.map(withDurations) : pageOf(rows.map(withDurations)).rows;
    return { rows: listed as (Record<Name, string> & RunFigures)[], total: rows.length };
  }
  return { name: `${column}s`, columns, querySchema, load };
}

export const commandList = defineList("command", { runs: "runs", failures: "failed-runs", name: "key" });

export const toolList = defineList("tool", { runs: "uses", failures: "failed-uses", name: "key" });

/** An MCP tool is named `mcp__<server>__<tool>`. */
export const serverList = defineList("server", {
  runs: "uses",
  failures: "failed-uses",
  name: "CASE WHEN starts_with(key, 'mcp__') THEN split_part(key, '__', 2) END",
});
