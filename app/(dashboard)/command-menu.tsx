"use client";
import { Search } from "lucide-react";
import { useRouter } from "next/navigation";
import { Dialog } from "radix-ui";
import { useEffect, useState } from "react";
import { FacetItems, useFilters } from "@/features/analytics/client";
import { useRepos } from "@/features/repos/client";
import { useFilterablePeople } from "@/features/team/client";
import { Menu, MenuGroup, MenuItem } from "@/ui/menu";
import { PAGES } from "./pages";

/** J and K move to the next and previous row's link, in whatever list the page shows. */
function moveThroughRows(event: KeyboardEvent): void {
  const step = { j: 1, k: -1 }[event.key];
  const { target } = event;
  if (!step || event.metaKey || event.ctrlKey || event.altKey) return;
  if (target instanceof Element && target.closest("input, textarea, select, [role=dialog]")) return;
  const rows = [...document.querySelectorAll("[data-row]:has(a)")];
  const current = rows.findIndex((row) => row.contains(document.activeElement));
  rows[Math.max(0, current + step)]?.querySelector("a")?.focus();
}

export function CommandMenu() {
  const [search, setSearch] = useState<string>();
  useEffect(() => {
    function onKey(event: KeyboardEvent) {
      if (event.key !== "k" || !(event.metaKey || event.ctrlKey)) return moveThroughRows(event);
      event.preventDefault();
      setSearch((text) => (text === undefined ? "" : undefined));
    }
    document.addEventListener("keydown", onKey);
    return () => document.removeEventListener("keydown", onKey);
  }, []);
  return (
    <Dialog.Root open={search !== undefined} onOpenChange={(isOpen) => setSearch(isOpen ? "" : undefined)}>
      <Dialog.Trigger className="mx-3 mb-2 flex h-8 items-center gap-2.5 rounded-md border px-2.5 text-muted hover:text-ink max-md:hidden">
        <Search aria-hidden className="size-4" /> Go or filter{" "}
        <kbd className="ml-auto font-sans text-xs">⌘K</kbd>
      </Dialog.Trigger>
      <Dialog.Portal>
        <Dialog.Overlay className="fixed inset-0 z-40 bg-scrim" />
        <Dialog.Content className="fixed top-[12dvh] left-1/2 z-50 w-[calc(100%-1.5rem)] max-w-lg -translate-x-1/2 rounded-xl border bg-surface shadow-2xl">
          <Dialog.Title className="sr-only">Command menu</Dialog.Title>
          <Menu
            label="Type a page, or repo: person: branch: folder:"
            search={search ?? ""}
            onSearch={setSearch}
          >
            <Choices search={search ?? ""} onDone={() => setSearch(undefined)} />
          </Menu>
          <Dialog.Description className="border-t px-4 py-2 text-xs text-muted">
            ↑ ↓ choose · Enter opens · Esc closes · J and K move through a page’s rows
          </Dialog.Description>
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>
  );
}

function Choices({ search, onDone }: { search: string; onDone(this: void): void }) {
  const [router, { href, setFilters }] = [useRouter(), useFilters()];
  const item = (value: string, label: string, act: () => void) => (
    <MenuItem
      key={value}
      value={value}
      onSelect={() => {
        act();
        onDone();
      }}
    >
      {label}
    </MenuItem>
  );
  return (
    <>
      <MenuGroup heading="Go to">
        {PAGES.map(({ path, label }) => item(label, label, () => router.push(href(path))))}
      </MenuGroup>
      <MenuGroup heading="Repository">
        {useRepos().data?.rows.map(({ id, label }) =>
          item(`repo:${label}`, label, () => setFilters({ repo: id })),
        )}
      </MenuGroup>
      <MenuGroup heading="Person">
        {useFilterablePeople()?.map(({ id, name, email = "" }) =>
          item(`person:${name} ${email}`, name, () => setFilters({ person: id })),
        )}
      </MenuGroup>
      <FacetItems facet="branch" search={search} onDone={onDone} />
      <FacetItems facet="folder" search={search} onDone={onDone} />
      <MenuGroup heading="Filters">
        {item("Clear filters", "Clear filters", () => setFilters(null))}
      </MenuGroup>
    </>
  );
}
