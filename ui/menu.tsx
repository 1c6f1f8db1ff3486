"use client";
import { Command } from "cmdk";
import type { ComponentProps, ReactNode } from "react";

/** A list of choices that narrows as one types, and works by keyboard. */
export function Menu({
  label,
  search,
  onSearch,
  children,
}: {
  label: string;
  search: string;
  onSearch(this: void, text: string): void;
  children: ReactNode;
}) {
  return (
    <Command label={label} loop>
      <Command.Input
        value={search}
        onValueChange={onSearch}
        placeholder={label}
        className="h-11 w-full border-b px-4 outline-none placeholder:text-muted"
      />
      <Command.List label={label} className="max-h-80 scroll-py-2 overflow-y-auto p-1.5">
        <Command.Empty className="px-3 py-6 text-center text-muted">Nothing matches.</Command.Empty>
        {children}
      </Command.List>
    </Command>
  );
}

export function MenuGroup(props: ComponentProps<typeof Command.Group>) {
  return (
    <Command.Group
      className="**:[[cmdk-group-heading]]:px-2.5 **:[[cmdk-group-heading]]:py-1.5 **:[[cmdk-group-heading]]:text-xs **:[[cmdk-group-heading]]:text-muted"
      {...props}
    />
  );
}

export function MenuItem({
  note,
  children,
  ...props
}: ComponentProps<typeof Command.Item> & { note?: ReactNode }) {
  return (
    <Command.Item
      className="flex h-8 cursor-pointer items-center gap-3 rounded-md px-2.5 data-[selected=true]:bg-raised"
      {...props}
    >
      <span className="truncate">{children}</span>
      <span className="ml-auto text-xs text-muted tabular-nums">{note}</span>
    </Command.Item>
  );
}
