"use client";
import { Pause, Play } from "lucide-react";
import { parseAsInteger, parseAsString, parseAsStringLiteral, useQueryStates } from "nuqs";
import { useState } from "react";
import { FilterBar, ListCard, MEASURE_LABELS, MEASURE_NAMES, useFilters } from "@/features/analytics/client";
import type { List } from "@/server/http";
import { useApi } from "@/ui/api";
import { Button } from "@/ui/button";
import { Chip } from "@/ui/chip";
import { Select } from "@/ui/form";
import { Page } from "@/ui/page";
import { useEventColumns } from "./event-columns";
import { EventPanel } from "./event-panel";
import type { EventRow } from "./event-rows";
import { KIND_LABELS, STATUSES } from "./event-words";

const CHIPS = {
  session: "Session",
  server: "MCP server",
  line: "Line",
  model: "Model",
  next: "Then",
} as const;
const EVIDENCE_LABELS = {
  all: "Evidence for",
  wrong: "Marked wrong",
  repeated: "Repeated after",
  dropped: "Not repeated after",
};

const NARROWING = {
  measure: parseAsStringLiteral(MEASURE_NAMES),
  evidence: parseAsStringLiteral(["all", "wrong", "repeated", "dropped"]),
  key: parseAsString,
  part: parseAsString,
  session: parseAsString,
  server: parseAsString,
  line: parseAsString,
  model: parseAsString,
  next: parseAsString,
  tool: parseAsString,
  kind: parseAsString,
  status: parseAsString,
  page: parseAsInteger,
};

export function EventsView() {
  const [{ page: _page, ...params }, setParams] = useQueryStates(NARROWING, { history: "push" });
  const narrow = (changes: Partial<typeof params>) => void setParams({ ...changes, page: null });
  const [isLive, setIsLive] = useState(true);
  const { measure, evidence, key, part, tool, kind, status } = params;
  const { time, event, call, duration, repo, person } = useEventColumns();
  const tools = useApi<List<{ tool: string }>>("/tools", useFilters().query, {
    isLive: false,
  }).data?.rows.map((row) => row.tool);
  const listLabel = evidence ? EVIDENCE_LABELS[evidence] : measure && MEASURE_LABELS[measure];

  const liveSwitch = (
    <Button
      aria-pressed={isLive}
      title={isLive ? "Stop new events from moving the list" : "Show new events as they arrive"}
      onClick={() => setIsLive(!isLive)}
    >
      {isLive ? <Pause /> : <Play />} {isLive ? "Live" : "Paused"}
    </Button>
  );
  return (
    <Page title="Events" lead="Everything that was recorded, newest first." actions={liveSwitch}>
      <FilterBar>
        <Select
          aria-label="Tool"
          className="w-32"
          value={tool ?? ""}
          onChange={({ target }) => narrow({ tool: target.value || null })}
        >
          <option value="">Any tool</option>
          {[...new Set([...(tools ?? []), ...(tool ? [tool] : [])])].map((name) => (
            <option key={name}>{name}</option>
          ))}
        </Select>
        <Select
          aria-label="Kind of event"
          className="w-36"
          value={status ?? kind ?? ""}
          onChange={({ target: { value } }) =>
            narrow(value in STATUSES ? { status: value, kind: null } : { status: null, kind: value || null })
          }
        >
          <option value="">Any event</option>
          {[
            ...Object.entries(STATUSES).map(([value, { label }]) => [value, label]),
            ...Object.entries(KIND_LABELS),
          ].map(([value, label]) => (
            <option key={value} value={value}>
              {label}
            </option>
          ))}
        </Select>
        {listLabel && (
          <Chip
            label={listLabel}
            value={[measure?.startsWith("refus") ? key?.replace(/^\w+:/, "") : key, part]
              .filter(Boolean)
              .join(" · ")}
            onRemove={() => narrow({ measure: null, evidence: null, key: null, part: null })}
          />
        )}
        {(Object.keys(CHIPS) as (keyof typeof CHIPS)[]).map(
          (name) =>
            params[name] && (
              <Chip
                key={name}
                label={CHIPS[name]}
                value={params[name]}
                onRemove={() => narrow({ [name]: null })}
              />
            ),
        )}
      </FilterBar>
      <ListCard<EventRow>
        title="Events"
        noun="event"
        path="/events"
        params={params}
        isLive={isLive}
        columns={[time, event, call, repo, person, duration]}
        rowKey={({ id }) => id}
        hint="Events arrive a moment after Claude Code acts in a connected repository."
      />
      <EventPanel />
    </Page>
  );
}
