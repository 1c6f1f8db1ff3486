"use client";
import { parseAsInteger, parseAsString, useQueryStates } from "nuqs";
import { type Params, withParams } from "@/ui/api";
import type { MeasureName } from "./measure-names";

/** The URL and the API use the same names, so a view's address is also its query. */
const FILTERS = {
  days: parseAsInteger,
  from: parseAsString,
  to: parseAsString,
  repo: parseAsInteger,
  person: parseAsInteger,
  folder: parseAsString,
  branch: parseAsString,
};

const TIME_ZONE = Intl.DateTimeFormat().resolvedOptions().timeZone;

export function useFilters() {
  const [{ page: _page, ...filters }, setState] = useQueryStates(
    { ...FILTERS, page: parseAsInteger },
    { history: "push" },
  );
  const href = (path: string, params?: Params) => withParams(path, { ...filters, ...params });
  return {
    filters,
    isFiltered: Object.values(filters).some((value) => value !== null),
    /** With null, clears them all. */
    setFilters: (changes: Partial<typeof filters> | null) =>
      void setState(changes && { ...changes, page: null }),
    /** For the API: days are the viewer's own. */
    query: { ...filters, tz: TIME_ZONE },
    /** A link that keeps the filters. */
    href,
    /** A link to the events behind a number. */
    eventsHref: (measure: MeasureName, key?: string, params?: Params) =>
      href("/events", { measure, key, ...params }),
  };
}
