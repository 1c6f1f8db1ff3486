"use client";
import { ListFilter } from "lucide-react";
import { Popover } from "radix-ui";
import { useState } from "react";
import { useDebounce } from "use-debounce";
import type { List } from "@/server/http";
import { useApi } from "@/ui/api";
import { Button } from "@/ui/button";
import { capitalise, plural } from "@/ui/format";
import { Menu, MenuGroup, MenuItem } from "@/ui/menu";
import type { FacetRow } from "./facets";
import { useFilters } from "./use-filters";

interface FacetItemsProps {
  facet: "folder" | "branch";
  /** What is typed in the menu, which may start with `folder:` or `branch:`. */
  search: string;
  onDone(this: void): void;
}

export function FacetItems({ facet, search, onDone }: FacetItemsProps) {
  const { query, setFilters } = useFilters();
  const [q] = useDebounce(search.replace(new RegExp(`^${facet}:?`), ""), 150);
  const rows = useApi<List<FacetRow>>("/facets", { ...query, facet, q, limit: 8 }, { isLive: false }).data
    ?.rows;
  if (!rows?.length) return null;
  return (
    <MenuGroup heading={capitalise(facet)}>
      {rows.map(({ value, events }) => (
        <MenuItem
          key={value}
          value={`${facet}:${value}`}
          note={plural(events, "event")}
          onSelect={() => {
            setFilters({ [facet]: value });
            onDone();
          }}
        >
          <code>{value === "." ? "the root" : value}</code>
        </MenuItem>
      ))}
    </MenuGroup>
  );
}

export function FacetMenu() {
  const [search, setSearch] = useState<string>();
  const close = () => setSearch(undefined);
  return (
    <Popover.Root open={search !== undefined} onOpenChange={(isOpen) => setSearch(isOpen ? "" : undefined)}>
      <Popover.Trigger asChild>
        <Button look="quiet">
          <ListFilter /> Branch or folder
        </Button>
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Content
          aria-label="Branch or folder"
          align="start"
          sideOffset={4}
          collisionPadding={12}
          className="z-30 w-80 rounded-lg border bg-surface shadow-xl"
        >
          <Menu label="Find a branch or folder" search={search ?? ""} onSearch={setSearch}>
            <FacetItems facet="branch" search={search ?? ""} onDone={close} />
            <FacetItems facet="folder" search={search ?? ""} onDone={close} />
          </Menu>
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}
