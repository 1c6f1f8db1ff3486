import * as v from "valibot";
import { raw, sql } from "@/server/database";
import type { List, Page } from "@/server/http";
import { contains, listEntries, toSlice } from "./filters";
import { measured } from "./rollups";
import { sortedPage } from "./sorted-page";

export interface FacetRow {
  value: string;
  events: number;
}

const VALUES = { folder: "coalesce(nullif(folder, ''), '.')", branch: "nullif(branch, '')" };

const FACET_COLUMNS = ["value", "events"] satisfies (keyof FacetRow)[];

const facetsQuerySchema = v.object({ ...listEntries, facet: v.picklist(["folder", "branch"]) });

/** The values that a filter can take, given the other filters. */
async function listFacet(
  query: v.InferOutput<typeof facetsQuerySchema>,
  page: Page,
): Promise<List<FacetRow>> {
  const value = raw(VALUES[query.facet]);
  const { isInScope } = await toSlice({ ...query, [query.facet]: undefined });
  const whole = await toSlice({ ...query, person: undefined, folder: undefined, branch: undefined });
  // A filter by either finds nothing in the months that retention has dropped.
  whole.fromMs = Math.max(whole.fromMs, whole.horizonMs);
  // Without `OFFSET 0`, Postgres may cast other measures' keys before it rules them out.
  const values = sql`
    SELECT ${value} AS value, sum(count) AS events
    FROM (SELECT key::int AS scope_id, count FROM (${measured(whole, ["scope-events"])}) m OFFSET 0) counted
    JOIN scopes ON scopes.id = scope_id
    WHERE ${isInScope} AND ${value} IS NOT NULL AND ${contains(value, query.q)} GROUP BY 1`;
  return sortedPage(values, "-events", "value", page);
}

export const facetList = {
  name: "facets",
  columns: FACET_COLUMNS,
  querySchema: facetsQuerySchema,
  load: listFacet,
};
