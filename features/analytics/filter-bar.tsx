"use client";
import { FolderGit2 } from "lucide-react";
import type { ReactNode } from "react";
import { TotalsOnlyNote } from "@/features/privacy/client";
import { useRepos } from "@/features/repos/client";
import { useFilterablePeople } from "@/features/team/client";
import { Chip } from "@/ui/chip";
import { Select } from "@/ui/form";
import { FacetMenu } from "./facet-menu";
import { PersonPicker } from "./person-picker";
import { RangePicker } from "./range-picker";
import { useFilters } from "./use-filters";

interface FilterBarProps {
  /** For a page that always shows one repository: the one that it shows. */
  fixedRepoId?: number;
  /** Chips for the page's own filters. */
  children?: ReactNode;
}

export function FilterBar({ fixedRepoId, children }: FilterBarProps) {
  const { filters, query, setFilters } = useFilters();
  const repos = useRepos().data?.rows;
  const people = useFilterablePeople();
  return (
    <search aria-label="Filters" className="flex flex-wrap items-center gap-2">
      <RangePicker />
      <Select
        aria-label="Repository"
        icon={<FolderGit2 />}
        className="w-44"
        value={fixedRepoId ?? filters.repo ?? ""}
        onChange={(event) => setFilters({ repo: Number(event.target.value) || null })}
      >
        {fixedRepoId === undefined && <option value="">All repositories</option>}
        {repos?.map(({ id, label }) => (
          <option key={id} value={id}>
            {label}
          </option>
        ))}
      </Select>
      <PersonPicker people={people} />
      {filters.folder !== null && (
        <Chip label="Folder" value={filters.folder} onRemove={() => setFilters({ folder: null })} />
      )}
      {filters.branch !== null && (
        <Chip label="Branch" value={filters.branch} onRemove={() => setFilters({ branch: null })} />
      )}
      {children}
      <FacetMenu />
      <TotalsOnlyNote {...query} />
    </search>
  );
}
