"use client";
import { TopCard } from "@/features/analytics/client";
import { HINT, rowKey, useGroupColumns } from "./group-columns";

export function TopBlocked() {
  return (
    <TopCard
      title="Blocked attempts"
      path="/blocked"
      columns={useGroupColumns("rule").brief}
      rowKey={rowKey}
      empty={{ title: "Nothing was blocked", hint: HINT }}
    />
  );
}
