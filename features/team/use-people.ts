"use client";
import type { List } from "@/server/http";
import { useApi } from "@/ui/api";
import type { PersonRow } from "./people";

export function usePeople() {
  return useApi<List<PersonRow>>("/people", { limit: 1000 }, { isLive: false });
}
