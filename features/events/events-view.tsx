"use client";
import { parseAsInteger, parseAsString, parseAsStringLiteral, useQueryStates } from "nuqs";
import { FilterBar, ListCard, MEASURE_LABELS, MEASURE_NAMES } from "@/features/analytics/client";
import { Chip } from "@/ui/chip";
import { Page } from "@/ui/page";
import { useEventColumns } from "./event-columns";
import { EventPanel } from "./event-panel";
import type { EventRow } from "./event-rows";

const NARROWING = {
  measure: parseAsStringLiteral(MEASURE_NAMES),
  key: parseAsString,
  part: parseAsString,
  session: parseAsString,
  tool: parseAsString,
  page: parseAsInteger,
};

export function EventsView() {
  const [{ page: _page, ...params }, setParams] = useQueryStates(NARROWING, { history: "push" });
  const { measure, key, part, session, tool } = params;
  const { time, event, call, duration, repo, person } = useEventColumns();
  return (
    <Page title="Events" lead="Everything that was recorded, newest first.">
      <FilterBar>
        {measure && (
          <Chip
            label={MEASURE_LABELS[measure]}
            value={[measure === "refusals" ? key?.replace(/^\w+:/, "") : key, part]
              .filter(Boolean)
              .join(" · ")}
            onRemove={() => void setParams({ measure: null, key: null, part: null, page: null })}
          />
        )}
        {session && (
          <Chip
            label="Session"
            value={session.slice(0, 8)}
            onRemove={() => void setParams({ session: null, page: null })}
          />
        )}
        {tool && (
          <Chip label="Tool" value={tool} onRemove={() => void setParams({ tool: null, page: null })} />
        )}
      </FilterBar>
      <ListCard<EventRow>
        title="Events"
        noun="event"
        path="/events"
        params={params}
        columns={[time, event, call, duration, repo, person]}
        rowKey={({ id }) => id}
        hint="Events arrive a moment after Claude Code acts in a connected repository."
      />
      <EventPanel />
    </Page>
  );
}
