import { tz } from "@date-fns/tz";
import { addWeeks, setHours, startOfISOWeek } from "date-fns";

const HOUR = 9;

/** The first Monday at 9:00, in a time zone, that is after `nowMs`. */
export function nextDigestAt(nowMs: number, timeZone: string): Date {
  const thisWeek = setHours(startOfISOWeek(nowMs, { in: tz(timeZone) }), HOUR);
  return new Date((thisWeek.getTime() > nowMs ? thisWeek : addWeeks(thisWeek, 1)).getTime());
}
