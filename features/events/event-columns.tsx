"use client";
import { usePathname, useSearchParams } from "next/navigation";
import { type Params, withParams } from "@/ui/api";
import { Badge } from "@/ui/badge";
import { TextLink } from "@/ui/cells";
import { formatDuration } from "@/ui/format";
import type { Column } from "@/ui/table";
import { Time } from "@/ui/time";
import type { EventRow } from "./event-rows";
import { describeEvent } from "./event-words";

/** Makes links to this page, with some of its parameters changed. */
function useHere(): (changes: Params) => string {
  const [path, params] = [usePathname(), useSearchParams()];
  return (changes) => withParams(path, { ...Object.fromEntries(params), ...changes });
}

/** The columns that lists of events choose from. */
export function useEventColumns() {
  const here = useHere();
  return {
    time: {
      title: "Time",
      width: 92,
      cell: ({ id, at }) => (
        <TextLink href={here({ event: id })} scroll={false} className="text-muted">
          <Time at={at} />
        </TextLink>
      ),
    },
    event: {
      title: "Event",
      width: 136,
      cell: (row) => <Badge tone={describeEvent(row).tone}>{describeEvent(row).label}</Badge>,
    },
    call: {
      title: "Call",
      cell: ({ id, tool, target, detail, rules, stages, extra }) => (
        <span className="flex items-center gap-2">
          {(tool ?? detail) && (
            <TextLink
              href={here({ event: id })}
              scroll={false}
              title={target ?? undefined}
              className="truncate"
            >
              <span className="text-muted">{tool ?? detail}</span> <code className="ml-1">{target}</code>
            </TextLink>
          )}
          {rules?.[0] && stages?.[0] && (
            <Badge tone={stages[0]}>
              {stages[0]} · {rules[0]}
            </Badge>
          )}
          {extra.facts?.judged && (
            <Badge>{extra.facts.judged === "none" ? "Not judged" : "Partly judged"}</Badge>
          )}
          {Boolean(extra.problems?.length) && <Badge tone="failed">Rules not fully running</Badge>}
        </span>
      ),
    },
    duration: {
      title: "Duration",
      width: 84,
      isNumeric: true,
      cell: ({ durationMs }) => durationMs !== null && formatDuration(durationMs),
    },
    repo: {
      title: "Repository",
      width: 120,
      cell: ({ repo, repoId }) => <TextLink href={here({ repo: repoId, page: null })}>{repo}</TextLink>,
    },
    person: {
      title: "Person",
      width: 128,
      cell: ({ person, personId }) => (
        <TextLink href={here({ person: personId, page: null })}>{person}</TextLink>
      ),
    },
  } satisfies Record<string, Column<EventRow>>;
}
