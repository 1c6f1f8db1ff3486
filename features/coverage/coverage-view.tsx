"use client";
import { parseAsInteger, parseAsStringLiteral, useQueryStates } from "nuqs";
import { CsvLink } from "@/features/analytics/client";
import { RECORDER_PATH, SetupLink, useRepos } from "@/features/repos/client";
import { usePeople } from "@/features/team/client";
import type { List } from "@/server/http";
import { type Params, useApi, withParams } from "@/ui/api";
import { Button } from "@/ui/button";
import { Card } from "@/ui/card";
import { Chip } from "@/ui/chip";
import { CopyBlock } from "@/ui/copy-block";
import { formatCount } from "@/ui/format";
import { Page } from "@/ui/page";
import { Pager } from "@/ui/pager";
import { Stat, Stats } from "@/ui/stat";
import { EmptyState } from "@/ui/states";
import { Table } from "@/ui/table";
import { Tabs } from "@/ui/tabs";
import { COLUMNS } from "./coverage-columns";
import type { CoverageRow } from "./list-coverage";
import { STATUS_LOOKS } from "./status-looks";
import { QUIET_AFTER_DAYS, type Status, STATUSES } from "./statuses";

const PAGE_SIZE = 100;
const TABS = { person: "People", machine: "Machines", repo: "Repositories" };
const STATE = {
  show: parseAsStringLiteral(["person", "machine", "repo"]).withDefault("person"),
  status: parseAsStringLiteral(STATUSES),
  person: parseAsInteger,
  repo: parseAsInteger,
  page: parseAsInteger.withDefault(1),
};

const STEPS = [
  { label: "To connect a machine", command: "login" },
  { label: "To find a fault and its fix", command: "doctor" },
  { label: "To bring in the latest policy, then commit it", command: "pull" },
  { label: "To upgrade a repository’s recorder", command: "upgrade" },
];

function useCoverageState() {
  const [{ show, page, ...filters }, setState] = useQueryStates(STATE, { history: "push" });
  const change = (changes: Partial<typeof filters & { show: typeof show }>) =>
    void setState({ ...changes, page: null });
  return { show, page, filters, change, setPage: (next: number) => void setState({ page: next }) };
}

export function CoverageView() {
  const { show, filters, change } = useCoverageState();
  const { status, person, repo } = filters;
  const personName = usePeople().data?.rows.find(({ id }) => id === person)?.name;
  const repoName = useRepos().data?.rows.find(({ id }) => id === repo)?.label;

  return (
    <Page title="Coverage" lead="Who is recorded and guarded right now, and what keeps the rest from it.">
      <Stats>
        <StatusStat
          label="People reporting"
          show="person"
          status="reporting"
          scope={{ person, repo }}
          note="not faulty, paused or quiet"
        />
        <StatusStat
          label="Not connected"
          show="person"
          status="unconnected"
          scope={{ person, repo }}
          note="people with no machine"
        />
        <StatusStat
          label="Machines with a fault"
          show="machine"
          status="faulty"
          scope={{ person, repo }}
          note="rules or events affected"
        />
        <StatusStat
          label="Quiet machines"
          show="machine"
          status="quiet"
          scope={{ person, repo }}
          note={`no event in ${QUIET_AFTER_DAYS} days`}
        />
        <StatusStat
          label="Paused machines"
          show="machine"
          status="paused"
          scope={{ person, repo }}
          note="rules still apply"
        />
      </Stats>
      <div className="flex flex-wrap items-center gap-2">
        <Tabs label="Coverage by" options={TABS} value={show} onChange={(next) => change({ show: next })} />
        {status && (
          <Chip label="Status" value={STATUS_LOOKS[status].label} onRemove={() => change({ status: null })} />
        )}
        {person !== null && (
          <Chip label="Person" value={personName ?? "…"} onRemove={() => change({ person: null })} />
        )}
        {repo !== null && (
          <Chip label="Repository" value={repoName ?? "…"} onRemove={() => change({ repo: null })} />
        )}
      </div>
      {/* The key keeps one tab's rows from standing in while another's load. */}
      <CoverageCard key={show} />
      <p className="text-xs text-muted">
        Machines report about once a minute while they work, so one that cannot reach this server shows as it
        last was. Hook times are the recorder’s own, over its last 1,000 hooks: they leave out the shell that
        starts it, gates and approvals. A row of several machines shows their oldest versions, their sums and
        the slowest.
      </p>
      <div className="grid gap-3 lg:grid-cols-2">
        {STEPS.map(({ label, command }) => (
          <CopyBlock key={command} label={label} text={`node ${RECORDER_PATH} ${command}`} />
        ))}
      </div>
    </Page>
  );
}

function CoverageCard() {
  const { show, page, filters, change, setPage } = useCoverageState();
  const params = { ...filters, by: show };
  const offset = (Math.max(1, page) - 1) * PAGE_SIZE;
  const query = useApi<List<CoverageRow>>("/coverage", { ...params, limit: PAGE_SIZE, offset });
  return (
    <Card
      title={TABS[show]}
      note={query.data && formatCount(query.data.total)}
      actions={<CsvLink path="/coverage" params={params} isReady />}
    >
      <Table
        label={TABS[show]}
        query={query}
        columns={COLUMNS[show]}
        rowKey={({ place }) => place}
        empty={
          Object.values(filters).some((value) => value !== null) ? (
            <EmptyState
              title="Nothing matches"
              action={
                <Button onClick={() => change({ status: null, person: null, repo: null })}>
                  Clear filters
                </Button>
              }
            />
          ) : (
            <EmptyState title={`No ${TABS[show].toLowerCase()} yet`} action={<SetupLink />}>
              Install Hookline in a repository with the command on the Overview page, and log in.
            </EmptyState>
          )
        }
      />
      <Pager page={page} pageSize={PAGE_SIZE} total={query.data?.total ?? 0} onPage={setPage} />
    </Card>
  );
}

interface StatusStatProps {
  label: string;
  note: string;
  show: keyof typeof TABS;
  status: Status;
  scope: Params;
}

function StatusStat({ label, note, show, status, scope }: StatusStatProps) {
  const total = useApi<List<CoverageRow>>("/coverage", { ...scope, by: show, status, limit: 1 }).data?.total;
  const href = withParams("/coverage", { ...scope, show, status });
  return (
    <Stat
      label={label}
      value={total === undefined ? undefined : formatCount(total)}
      note={note}
      href={href}
    />
  );
}
