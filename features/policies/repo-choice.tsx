"use client";
import { useState } from "react";
import { useFilters } from "@/features/analytics/client";
import { useRepos } from "@/features/repos/client";
import { CheckboxList } from "@/ui/checkbox-list";

/** The repositories that a change is for. It starts with the given one, the filter's, or the only one. */
export function useRepoChoice(repoId: number | undefined) {
  const { filters } = useFilters();
  const repos = useRepos().data?.rows ?? [];
  const [picked, setPicked] = useState<number[]>();
  const home = repoId ?? filters.repo ?? (repos.length === 1 ? repos[0]?.id : undefined);
  return { repos, repoIds: picked ?? (home === undefined ? [] : [home]), setPicked };
}

export function RepoChoice({ repos, repoIds, setPicked }: ReturnType<typeof useRepoChoice>) {
  return (
    <CheckboxList
      legend="Repositories"
      options={repos.map(({ id, label }) => [id, label])}
      values={repoIds}
      onChange={setPicked}
    />
  );
}
