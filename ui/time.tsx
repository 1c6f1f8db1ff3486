"use client";
import { intlFormatDistance } from "date-fns";
import { useSyncExternalStore } from "react";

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
  const isRecent = Math.abs(now - Date.parse(at)) < 60_000;
  return (
    <time dateTime={at} title={formatInstant(at)} className="whitespace-nowrap">
      {isRecent
        ? "just now"
        : intlFormatDistance(at, now, { locale: "en", style: "narrow", numeric: "always" })}
    </time>
  );
}
