"use client";
import { useApi } from "@/ui/api";
import type { Retention } from "./retention";

export function useRetention() {
  return useApi<Retention>("/privacy/retention", {}, { isLive: false });
}

const days = new Intl.DateTimeFormat("en-GB", { dateStyle: "long", timeZone: "UTC" });

export const formatCutoff = (cutoff: string | Date): string => `${days.format(new Date(cutoff))} (UTC)`;
