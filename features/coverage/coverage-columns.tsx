import type { ReactNode } from "react";
import { withParams } from "@/ui/api";
import { Badge } from "@/ui/badge";
import { CountLink, TextLink } from "@/ui/cells";
import { formatCount, plural } from "@/ui/format";
import { Unknown } from "@/ui/states";
import type { Column } from "@/ui/table";
import { formatInstant, Time } from "@/ui/time";
import type { CoverageRow } from "./list-coverage";
import { STATUS_LOOKS } from "./status-looks";

const WITH_GAPS = { label: "Has gaps", tone: "warn" } as const;

/** What to do about each version that the row marks. */
function listAdvice({ policyState, policyRepo, isRecorderOld }: CoverageRow): string[] {
  const policy = {
    current: [],
    behind: [
      `Behind in ${policyRepo}: run git pull there, or hookline pull if the latest policy is not committed yet.`,
    ],
    edited: [`Edited in ${policyRepo}: an admin can publish the edit from the policy’s history.`],
    none: [`No policy could be read in ${policyRepo}: run hookline doctor there.`],
  }[policyState ?? "current"];
  return isRecorderOld ? [...policy, "Old recorder: run git pull, or hookline upgrade and commit."] : policy;
}

function Subject({ row, note, children }: { row: CoverageRow; note?: string; children: ReactNode }) {
  return (
    <div className="sm:py-2">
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
      {listAdvice(row).map((advice) => (
        <p key={advice} className="mt-0.5 text-xs whitespace-normal wrap-anywhere text-muted">
          {advice}
        </p>
      ))}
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
  onPhone: "bare",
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
      onPhone: "lead",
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
      onPhone: "lead",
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
      onPhone: "lead",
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
