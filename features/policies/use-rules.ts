"use client";
import { useFilters } from "@/features/analytics/client";
import { useApi } from "@/ui/api";
import type { RuleList } from "./list-rules";

export function useRules(repoId: number) {
  return useApi<RuleList>(`/repos/${repoId}/rules`, useFilters().query);
}
