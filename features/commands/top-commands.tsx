"use client";
import { TopCard, useFilters } from "@/features/analytics/client";
import { KINDS, nameOf, useCountColumns } from "./count-columns";

export function TopCommands() {
  const { href } = useFilters();
  const columns = useCountColumns("command", (family) => href("/commands", { family }));
  return (
    <TopCard
      title="Frequent commands"
      path="/commands"
      columns={columns}
      rowKey={nameOf}
      empty={{ title: "No commands", hint: KINDS.command.hint }}
    />
  );
}
