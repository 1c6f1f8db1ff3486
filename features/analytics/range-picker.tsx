"use client";
import { formatISO, subDays } from "date-fns";
import { CalendarDays } from "lucide-react";
import { useState } from "react";
import { DEFAULT_DAYS, isDayOrInstant } from "@/core/time-range";
import { Input, Select } from "@/ui/form";
import { useFilters } from "./use-filters";

const PRESET_DAYS = [1, 7, DEFAULT_DAYS, 90, 365];
const toDay = (date: Date) => formatISO(date, { representation: "date" });

/** A chart's bar links to instants. The last day of such a range is the one before its end. */
function dayOf(bound: string | null, offsetMs: number): string {
  if (!bound || !isDayOrInstant(bound)) return "";
  return bound.includes("T") ? toDay(new Date(Date.parse(bound) + offsetMs)) : bound;
}

export function RangePicker() {
  const { filters, setFilters } = useFilters();
  const days = filters.days ?? DEFAULT_DAYS;
  const isCustom = filters.from !== null || filters.to !== null;

  function choose(choice: string) {
    if (choice === "custom")
      setFilters({ days: null, from: toDay(subDays(new Date(), days - 1)), to: toDay(new Date()) });
    else setFilters({ days: Number(choice) === DEFAULT_DAYS ? null : Number(choice), from: null, to: null });
  }

  return (
    <>
      <Select
        aria-label="Date range"
        icon={<CalendarDays />}
        value={isCustom ? "custom" : days}
        onChange={(event) => choose(event.target.value)}
      >
        {[...new Set([...PRESET_DAYS, days])].map((count) => (
          <option key={count} value={count}>
            {count === 1 ? "Today" : `Last ${count} days`}
          </option>
        ))}
        <option value="custom">Custom range</option>
      </Select>
      {isCustom && (
        <DayInput label="First day" day={dayOf(filters.from, 0)} onDay={(from) => setFilters({ from })} />
      )}
      {isCustom && (
        <DayInput label="Last day" day={dayOf(filters.to, -1)} onDay={(to) => setFilters({ to })} />
      )}
    </>
  );
}

function DayInput({
  label,
  day,
  onDay,
}: {
  label: string;
  day: string;
  onDay(this: void, day: string): void;
}) {
  // A year that is half typed is not a day yet, and must not reach the URL.
  const [draft, setDraft] = useState<string>();
  return (
    <span className="w-36">
      <Input
        type="date"
        aria-label={label}
        value={draft ?? day}
        suppressHydrationWarning
        onBlur={() => setDraft(undefined)}
        onChange={({ target: { value } }) => {
          setDraft(isDayOrInstant(value) ? undefined : value);
          if (isDayOrInstant(value)) onDay(value);
        }}
      />
    </span>
  );
}
