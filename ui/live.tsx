"use client";
import { type QueryFilters, useQueryClient } from "@tanstack/react-query";
import { useEffect } from "react";
import { apiUrl, callApi } from "./api";
import { useEarlyRead } from "./early-reads";

const POLL_MS = 400;
const BUSY_MS = 100;
const RETRY_MS = 5000;
const LIVE: QueryFilters = { predicate: ({ meta }) => meta?.isLive === true };

/** Reads everything on screen again when the server has new events. Asking is cheap, and works across replicas. */
export function LiveUpdates() {
  const client = useQueryClient();
  // Asked before the page's data, or events that arrive while its scripts load would not count as new.
  useEarlyRead(apiUrl("/pulse"));
  useEffect(() => {
    let seen: number | undefined;
    let isStopped = false;

    /** Returns how long to rest. Under a steady stream, a page spends at most a quarter of its time reloading. */
    async function check(): Promise<number> {
      if (document.hidden) return POLL_MS;
      const { pulse }: { pulse: number } = await (await callApi("/pulse")).json();
      // A read that is under way may have begun before the new events, so wait until it is over.
      if (client.isFetching(LIVE) > 0 && seen !== undefined) return BUSY_MS;
      const startedAt = performance.now();
      if (seen !== undefined && pulse !== seen) await client.invalidateQueries(LIVE);
      seen = pulse;
      return Math.max(POLL_MS, 3 * (performance.now() - startedAt));
    }

    async function poll() {
      const restMs = await check().catch(() => RETRY_MS);
      if (!isStopped) timer = setTimeout(() => void poll(), restMs);
    }

    let timer = setTimeout(() => void poll());
    return () => {
      isStopped = true;
      clearTimeout(timer);
    };
  }, [client]);
  return null;
}
