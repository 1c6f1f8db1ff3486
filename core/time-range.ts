import { TZDate } from "@date-fns/tz";
import {
  addDays,
  addHours,
  addMonths,
  addYears,
  startOfDay,
  startOfHour,
  startOfMonth,
  startOfYear,
} from "date-fns";

export const DEFAULT_DAYS = 30;
const DAY_MS = 24 * 3600_000;

/** From `fromMs` up to, but not including, `toMs`. */
export interface TimeRange {
  fromMs: number;
  toMs: number;
  timeZone: string;
}

interface RangeChoice {
  /** A day (`2027-01-25`) or an ISO instant. */
  from?: string | undefined;
  /** A day, which is included, or an ISO instant, which is not. */
  to?: string | undefined;
  /** Without `from`: this many days, up to `to` or the end of today. */
  days?: number | undefined;
  tz: string;
}

const DAY = /^(\d{4})-(\d\d)-(\d\d)$/;
const INSTANT = /^(\d{4}-\d\d-\d\d)T\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:\d\d)$/;

export function isDayOrInstant(text: string): boolean {
  const day = DAY.test(text) ? text : INSTANT.exec(text)?.[1];
  if (!day || day < "1900" || day >= "9999" || Number.isNaN(Date.parse(text))) return false;
  // Date.parse rolls 30 February over into March.
  return new Date(day).toISOString().startsWith(day);
}

export function isTimeZone(name: string): boolean {
  try {
    return Boolean(new Intl.DateTimeFormat("en", { timeZone: name }));
  } catch {
    return false;
  }
}

export function resolveRange({ from, to, days = DEFAULT_DAYS, tz }: RangeChoice, nowMs: number): TimeRange {
  const toMs = to ? readBound(to, tz, 1) : startOfDay(addDays(new TZDate(nowMs, tz), 1)).getTime();
  const fromMs = from
    ? readBound(from, tz, 0)
    : startOfDay(addDays(new TZDate(toMs - 1, tz), 1 - days)).getTime();
  return { fromMs, toMs, timeZone: tz };
}

function readBound(text: string, timeZone: string, daysLater: number): number {
  const [, year, month, day] = DAY.exec(text) ?? [];
  if (!day) return Date.parse(text);
  return new TZDate(Number(year), Number(month) - 1, Number(day) + daysLater, timeZone).getTime();
}

const STEPS = [
  { step: "hour", upToDays: 2.1, floor: startOfHour, add: addHours },
  { step: "day", upToDays: 400, floor: startOfDay, add: addDays },
  { step: "month", upToDays: 30 * 366, floor: startOfMonth, add: addMonths },
] as const;
const YEARS = { step: "year", floor: startOfYear, add: addYears } as const;

export type Step = (typeof STEPS)[number]["step"] | "year";

/** Cuts a range into a chart's bars by the calendar of its time zone. Returns when each one starts. */
export function splitRange({ fromMs, toMs, timeZone }: TimeRange): { step: Step; starts: number[] } {
  const { step, floor, add } = STEPS.find(({ upToDays }) => toMs - fromMs <= upToDays * DAY_MS) ?? YEARS;
  const starts = [fromMs];
  const first = floor(new TZDate(fromMs, timeZone));
  for (let count = 1; ; count++) {
    // Hours need no flooring, which would fold the hour that a clock change repeats.
    const start = (step === "hour" ? add(first, count) : floor(add(first, count))).getTime();
    if (start >= toMs) return { step, starts };
    if (start > fromMs) starts.push(start);
  }
}
