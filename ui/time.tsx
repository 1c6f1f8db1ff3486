"use client";
import { intlFormatDistance } from "date-fns";
import { useSyncExternalStore } from "react";

const DAY_MS = 24 * 3600_000;
const TICK_MS = 10_000;
const exact = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "long" });

export const formatInstant = (at: string): string => exact.format(new Date(at));

function onTick(notify: () => void) {
  const timer = setInterval(notify, TICK_MS);
  return () => clearInterval(timer);
}

const readClock = () => Math.floor(Date.now() / TICK_MS) * TICK_MS;

/** A relative time that reveals the exact one, with its zone. */
export function Time({ at }: { at: string }) {
  const now = useSyncExternalStore(onTick, readClock, readClock);
  const distanceMs = Math.abs(now - Date.parse(at));
  const isRecent = distanceMs < 60_000;
  // Weeks are too coarse for a range of 30 or 90 days.
  const unit = distanceMs > DAY_MS && distanceMs < 100 * DAY_MS ? "day" : undefined;
  return (
    <time dateTime={at} title={formatInstant(at)} className="whitespace-nowrap">
      {isRecent
        ? "just now"
        : intlFormatDistance(at, now, { locale: "en", style: "narrow", numeric: "always", unit })}
    </time>
  );
}
