"use client";
import type { List } from "@/server/http";
import { useApi } from "@/ui/api";
import { useViewer } from "@/ui/viewer";
import type { PersonRow } from "./people";

export function usePeople() {
  return useApi<List<PersonRow>>("/people", { limit: 1000 }, { isLive: false });
}

/** Those whom the viewer may filter by. */
export function useFilterablePeople(): PersonRow[] | undefined {
  const viewer = useViewer();
  return usePeople().data?.rows.filter(({ id }) => !viewer.areNamesHidden || id === viewer.id);
}
