"use client";
import type { List } from "@/server/http";
import { useApi } from "@/ui/api";
import type { RepoRow } from "./list-repos";

export function useRepos() {
  return useApi<List<RepoRow>>("/repos", { limit: 1000 });
}
