import type { ReactNode } from "react";
import { withParams } from "@/ui/api";
import { Badge, type Tone } from "@/ui/badge";
import { CountLink, TextLink } from "@/ui/cells";
import { formatCount, plural } from "@/ui/format";
import { Unknown } from "@/ui/states";
import type { Column } from "@/ui/table";
import { formatInstant, Time } from "@/ui/time";
import type { CoverageRow } from "./list-coverage";
import type { Status } from "./statuses";

export const STATUS_LOOKS: Record<Status, { label: string; tone: Tone }> = {
  faulty: { label: "Has a fault", tone: "failed" },
  unconnected: { label: "No machine", tone: "warn" },
  waiting: { label: "No events yet", tone: "neutral" },
  quiet: { label: "Quiet", tone: "warn" },
  paused: { label: "Paused", tone: "neutral" },
  reporting: { label: "Reporting", tone: "good" },
};

const WITH_GAPS = { label: "Has gaps", tone: "warn" } as const;

function Subject({ row, note, children }: { row: CoverageRow; note?: string; children: ReactNode }) {
  return (
    <div className="py-2">
      <p className="truncate">
        {children}
        {note && <span className="ml-2 text-xs text-muted">{note}</span>}
      </p>
      {row.problems.map((problem) => (
        <p key={problem} className="mt-0.5 text-xs whitespace-normal wrap-anywhere text-failed">
          {row.repo ? problem.replace(`${row.repo}: `, "") : problem}
        </p>
      ))}
      {!!row.dropped && (
        <p className="mt-0.5 text-xs whitespace-normal text-warn">
          {plural(row.dropped, "event")} dropped, and missing from every figure.
        </p>
      )}
    </div>
  );
}

function Policy({ policyState: state, policyVersion: version, policyRepo }: CoverageRow) {
  if (!state) return <Unknown />;
  const looks = {
    current: `v${version}`,
    behind: <Badge tone="warn">v{version}, behind</Badge>,
    edited: <Badge tone="warn">Edited in git</Badge>,
    none: <Badge tone="failed">Unreadable</Badge>,
  };
  return <span title={`In ${policyRepo}`}>{looks[state]}</span>;
}

function Reported({ row, figure }: { row: CoverageRow; figure: "backlog" | "dropped" }) {
  const count = row[figure];
  if (count === null || !row.reportedAt) return <Unknown />;
  return (
    <span
      title={`As of ${formatInstant(row.reportedAt)}`}
      className={count > 0 ? "font-medium text-warn" : "text-muted"}
    >
      {formatCount(count)}
    </span>
  );
}

const formatMs = (ms: number) => (ms < 10 ? ms.toFixed(1) : formatCount(Math.round(ms)));
const pausedNote = ({ pausedMachines, status }: CoverageRow) =>
  pausedMachines > 0 && status !== "paused" ? `${pausedMachines} paused` : undefined;

const STATUS: Column<CoverageRow> = {
  title: "Status",
  width: 116,
  cell: ({ status, dropped }) => {
    const { tone, label } = status === "reporting" && dropped ? WITH_GAPS : STATUS_LOOKS[status];
    return <Badge tone={tone}>{label}</Badge>;
  },
};

const MACHINES: Column<CoverageRow> = {
  title: "Machines",
  width: 76,
  isNumeric: true,
  cell: ({ machines, personId, repoId }) =>
    personId === null ? (
      machines
    ) : (
      <CountLink
        count={machines}
        href={withParams("/coverage", { show: "machine", person: personId, repo: repoId })}
      />
    ),
};

const FIGURES: Column<CoverageRow>[] = [
  {
    title: "Last event",
    width: 104,
    cell: ({ lastAt }) =>
      lastAt ? (
        <span className="text-muted">
          <Time at={lastAt} />
        </span>
      ) : (
        <Unknown />
      ),
  },
  {
    title: "Recorder",
    width: 92,
    cell: ({ recorderVersion: version, recorderBuild, isRecorderOld }) =>
      version ? (
        <span title={`Build ${recorderBuild}`}>
          {isRecorderOld ? <Badge tone="warn">{version}, old</Badge> : version}
        </span>
      ) : (
        <Unknown />
      ),
  },
  { title: "Policy", width: 104, cell: (row) => <Policy {...row} /> },
  { title: "Backlog", width: 72, isNumeric: true, cell: (row) => <Reported row={row} figure="backlog" /> },
  { title: "Dropped", width: 72, isNumeric: true, cell: (row) => <Reported row={row} figure="dropped" /> },
  {
    title: "Hook p50 / p95",
    width: 124,
    isNumeric: true,
    cell: ({ latencyMedianMs: median, latencyP95Ms: p95 }) =>
      median === null || p95 === null ? <Unknown /> : `${formatMs(median)} / ${formatMs(p95)} ms`,
  },
];

const eventsLink = (label: string | undefined, filter: { person?: number | null; repo?: number }) =>
  filter.person === null ? label : <TextLink href={withParams("/events", filter)}>{label}</TextLink>;

export const COLUMNS = {
  person: [
    {
      title: "Person",
      cell: (row) => (
        <Subject row={row} note={pausedNote(row)}>
          {eventsLink(row.person, { person: row.personId })}
        </Subject>
      ),
    },
    STATUS,
    MACHINES,
    ...FIGURES,
  ],
  machine: [
    {
      title: "Machine",
      cell: (row) => (
        <Subject row={row} note={pausedNote(row) ? `${row.person}, paused` : row.person}>
          {row.machine}
        </Subject>
      ),
    },
    STATUS,
    ...FIGURES,
  ],
  repo: [
    {
      title: "Repository",
      cell: (row) => (
        <Subject row={row} note={pausedNote(row)}>
          {eventsLink(row.repo, { repo: row.repoId })}
        </Subject>
      ),
    },
    STATUS,
    MACHINES,
    ...FIGURES,
  ],
} satisfies Record<string, Column<CoverageRow>[]>;
