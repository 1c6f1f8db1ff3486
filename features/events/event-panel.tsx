"use client";
import { useQueryState } from "nuqs";
import { useFilters } from "@/features/analytics/client";
import { HitActions } from "@/features/policies/client";
import { TOKEN_LABELS } from "@/features/usage/client";
import { type Params, useApi } from "@/ui/api";
import { Badge, StageBadge } from "@/ui/badge";
import { TextLink } from "@/ui/cells";
import { CopyBlock } from "@/ui/copy-block";
import { Dialog } from "@/ui/dialog";
import { FactList } from "@/ui/fact-list";
import { formatCount, formatDuration } from "@/ui/format";
import { LoadError, Skeleton } from "@/ui/states";
import { formatInstant } from "@/ui/time";
import { useViewer } from "@/ui/viewer";
import type { EventRow } from "./event-rows";
import {
  describeEvent,
  describeFindings,
  KIND_LABELS,
  NEXT_LABELS,
  REFUSER_LABELS,
  TRIGGER_LABELS,
} from "./event-words";

const JUDGED = {
  partial: "In part: the line did not parse, or was past the limits.",
  none: "No: Hookline cannot read this shell.",
};

/** The event that the URL names, if it names one. */
export function EventPanel() {
  const [id, setId] = useQueryState("event", { history: "push" });
  return id && <OpenEvent key={id} id={id} onClose={() => void setId(null)} />;
}

function OpenEvent({ id, onClose }: { id: string; onClose(this: void): void }) {
  const query = useApi<EventRow>(`/events/${encodeURIComponent(id)}`, {}, { isLive: false });
  const event = query.data;
  return (
    <Dialog
      shape="panel"
      title={event ? (event.tool ?? KIND_LABELS[event.kind]) : "Event"}
      description={event ? formatInstant(event.at) : " "}
      onClose={onClose}
    >
      {query.isError ? (
        <LoadError query={query} />
      ) : event ? (
        <EventDetails event={event} />
      ) : (
        <Skeleton className="h-64" />
      )}
    </Dialog>
  );
}

function EventDetails({ event }: { event: EventRow }) {
  const { href } = useFilters();
  const { extra, stages } = event;
  const { gate } = extra;
  const { label, tone } = describeEvent(event);
  const filterLink = (text: string | null, params: Params) =>
    text && (
      <TextLink href={href("/events", params)} className="underline">
        {text}
      </TextLink>
    );
  const paths = (list: string[] | undefined) =>
    list?.length &&
    list.map((path, index) => (
      <code key={index} className="block leading-5">
        {path || "."}
      </code>
    ));

  const facts = {
    Event: <Badge tone={tone}>{label}</Badge>,
    Kind: !gate && event.detail,
    Gate: gate && (
      <span className="flex flex-wrap items-center gap-2">
        <StageBadge stage={gate.stage} />
        <TextLink href={href("/gates", { gate: event.detail, of: event.repoId })} className="underline">
          {event.detail}
        </TextLink>
      </span>
    ),
    When: gate && TRIGGER_LABELS[gate.on],
    File: gate?.path && <code>{gate.path}</code>,
    Findings: gate?.findings && describeFindings(gate.findings),
    "Gave up": gate?.gaveUp && "It still failed after its last try, so the agent was let go.",
    Corrected: extra.rewrites?.map(({ rule, change }) => (
      <p key={rule}>
        <code>{change}</code> by {rule}
      </p>
    )),
    Source: event.isImported && "Imported from a transcript. No rule acted on it.",
    Tokens: event.tokens?.map((count, index) => (
      <p key={index}>
        {formatCount(count)} {Object.values(TOKEN_LABELS)[index]?.toLowerCase()}
      </p>
    )),
    Problems:
      extra.problems?.length &&
      extra.problems.map((problem, index) => (
        <p key={index} className="text-failed">
          {problem}
        </p>
      )),
    "Refused by": event.refusedRule?.startsWith("gate:")
      ? event.refusedRule.replace("gate:", "Gate ")
      : event.refusedBy && REFUSER_LABELS[event.refusedBy],
    Then:
      event.next &&
      (filterLink(event.next.id && NEXT_LABELS[event.next.step], { event: event.next.id }) ??
        NEXT_LABELS[event.next.step]),
    Rules: event.rules?.map((rule, index) => (
      <span key={rule} className="flex flex-wrap items-center gap-2">
        {stages?.[index] && <StageBadge stage={stages[index]} />}
        <TextLink
          href={href(`/policy/${encodeURIComponent(rule)}`, { repo: event.repoId })}
          className="underline"
        >
          {rule}
        </TextLink>
        {event.kind === "call" && !event.isImported && <HitActions event={event} rule={rule} />}
      </span>
    )),
    Judged: extra.facts?.judged && JUDGED[extra.facts.judged],
    Duration: event.durationMs !== null && formatDuration(event.durationMs),
    "Exit code": extra.exitCode?.toString(),
    Error: extra.errorClass,
    Lines:
      (extra.linesAdded ?? extra.linesRemoved) !== undefined &&
      `+${extra.linesAdded ?? 0} −${extra.linesRemoved ?? 0}`,
    Commands: paths(event.families ?? undefined),
    Reads: paths(extra.facts?.reads),
    Writes: paths(extra.facts?.writes),
    "Output named": paths(extra.namedPaths),
    "Input keys": extra.facts?.inputKeys?.join(", "),
    "Cut short": extra.facts?.isCut && "Yes: long or inline text is not kept.",
    Person: event.personId === null ? event.person : filterLink(event.person, { person: event.personId }),
    Repository: filterLink(event.repo, { repo: event.repoId }),
    Folder: filterLink(event.folder, { folder: event.folder }),
    Branch: filterLink(event.branch, { branch: event.branch }),
    Session: (
      <TextLink href={href(`/sessions/${encodeURIComponent(event.session)}`)} className="underline">
        {event.session}
      </TextLink>
    ),
    Subagent: extra.subagent && (extra.subagent.type || extra.subagent.id),
    "Permission mode": event.permissionMode,
    Model: event.model,
    Agent: [event.agent, event.agentVersion].filter(Boolean).join(" "),
    "Policy hash": event.policyHash && <code>{event.policyHash}</code>,
  };
  return (
    <>
      {event.target && (
        <CopyBlock
          label={event.tool === "Bash" ? "Command, with secrets redacted" : "Target"}
          text={event.target}
        />
      )}
      {extra.excerpt && <CopyBlock label="Error lines" text={extra.excerpt} />}
      <FactList facts={facts} />
      <CopyBlock label="Link to this event" text={`${useViewer().serverUrl}/events?event=${event.id}`} />
    </>
  );
}
