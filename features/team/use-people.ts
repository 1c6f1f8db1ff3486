"use client";
import type { List } from "@/server/http";
import { useApi } from "@/ui/api";
import { useViewer } from "@/ui/viewer";
import type { PersonRow } from "./people";

export function usePeople() {
  return useApi<List<PersonRow> & { ciAgent: { id: number; name: string } | null }>(
    "/people",
    { limit: 1000 },
    { isLive: false },
  );
}

/** Those whom the viewer may filter by. */
export function useFilterablePeople(): { id: number; name: string; email?: string }[] | undefined {
  const viewer = useViewer();
  const { rows, ciAgent } = usePeople().data ?? {};
  if (viewer.areNamesHidden) return rows?.filter(({ id }) => id === viewer.id);
  return rows && ciAgent ? [...rows, ciAgent] : rows;
}
