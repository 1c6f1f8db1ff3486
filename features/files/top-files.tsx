"use client";
import { TopCard, useFilters } from "@/features/analytics/client";
import { HINT, rowKey, useCountColumns } from "./count-columns";

export function TopFiles() {
  const { href } = useFilters();
  const columns = useCountColumns((params) => href("/files", params), false);
  return (
    <TopCard
      title="Broken files"
      path="/files"
      columns={columns}
      rowKey={rowKey}
      empty={{ title: "No edited files", hint: HINT }}
    />
  );
}
