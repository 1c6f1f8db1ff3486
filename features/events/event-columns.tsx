"use client";
import { Badge } from "@/ui/badge";
import { TextLink } from "@/ui/cells";
import { formatDuration } from "@/ui/format";
import type { Column } from "@/ui/table";
import { PersonLink } from "@/ui/person-link";
import { Time } from "@/ui/time";
import { useHere } from "@/ui/use-here";
import { CallLabel } from "./call-label";
import type { EventRow } from "./event-rows";
import { describeEvent } from "./event-words";

/** The columns that lists of events choose from. */
export function useEventColumns() {
  const here = useHere();
  return {
    time: {
      title: "Time",
      onPhone: "bare",
      width: 92,
      cell: ({ id, at }) => (
        <TextLink href={here({ event: id })} scroll={false} className="text-muted">
          <Time at={at} />
        </TextLink>
      ),
    },
    event: {
      title: "Event",
      onPhone: "bare",
      width: 144,
      cell: (row) => <Badge tone={describeEvent(row).tone}>{describeEvent(row).label}</Badge>,
    },
    call: { title: "Call", onPhone: "lead", minWidth: 380, cell: (row) => <CallLabel event={row} /> },
    duration: {
      title: "Duration",
      onPhone: "bare",
      width: 92,
      isNumeric: true,
      cell: ({ durationMs }) => durationMs !== null && formatDuration(durationMs),
    },
    repo: {
      title: "Repository",
      onPhone: "bare",
      width: 120,
      cell: ({ repo, repoId }) => <TextLink href={here({ repo: repoId, page: null })}>{repo}</TextLink>,
    },
    person: {
      title: "Person",
      onPhone: "bare",
      width: 128,
      cell: (row) => <PersonLink {...row} />,
    },
  } satisfies Record<string, Column<EventRow>>;
}
