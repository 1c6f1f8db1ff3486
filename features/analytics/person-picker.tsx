"use client";
import { User } from "lucide-react";
import { Select } from "@/ui/form";
import { useFilters } from "./use-filters";

export function PersonPicker({ people }: { people: { id: number; name: string }[] | undefined }) {
  const { filters, setFilters } = useFilters();
  return (
    <Select
      aria-label="Person"
      icon={<User />}
      className="w-36"
      value={filters.person ?? ""}
      onChange={(event) => setFilters({ person: Number(event.target.value) || null })}
    >
      <option value="">Everyone</option>
      {people?.map(({ id, name }) => (
        <option key={id} value={id}>
          {name}
        </option>
      ))}
    </Select>
  );
}
