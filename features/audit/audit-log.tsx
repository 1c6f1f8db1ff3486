"use client";
import { ListFilter } from "lucide-react";
import { parseAsInteger, parseAsStringLiteral, useQueryStates } from "nuqs";
import { AUDIT_AREAS } from "@/core/audit-areas";
import { ListCard, PersonPicker, RangePicker } from "@/features/analytics/client";
import { usePeople } from "@/features/team/client";
import { Select } from "@/ui/form";
import { capitalise } from "@/ui/format";
import type { Column } from "@/ui/table";
import { Time } from "@/ui/time";
import type { AuditRow } from "./list-audit";

const STATE = { area: parseAsStringLiteral(AUDIT_AREAS), page: parseAsInteger };

/** `member.role-changed` and `tokensRevoked` alike. */
const inWords = (name: string) =>
  name
    .replace(/[.-]|(?=[A-Z])/g, " ")
    .toLowerCase()
    .replace(/\bcsv\b/, "CSV");

function Detail({ detail }: Pick<AuditRow, "detail">) {
  return (
    <span className="flex flex-wrap gap-x-4 gap-y-0.5 py-2 whitespace-normal wrap-anywhere">
      {Object.entries(detail).map(([name, value]) => (
        <span key={name}>
          <span className="text-muted">{inWords(name)}:</span> {[value].flat().join(", ") || "none"}
        </span>
      ))}
    </span>
  );
}

const COLUMNS: Column<AuditRow>[] = [
  {
    title: "When",
    width: 104,
    cell: ({ at }) => (
      <span className="text-muted">
        <Time at={String(at)} />
      </span>
    ),
  },
  { title: "Action", width: 210, cell: ({ action }) => capitalise(inWords(action.replace(".", ": "))) },
  {
    title: "Who",
    width: 256,
    cell: ({ person, email, token }) => (
      <span title={[email, token && `token: ${token}`].filter(Boolean).join(", ")}>
        {person ?? "The server"}
        {token && <span className="text-muted"> via {token}</span>}
      </span>
    ),
  },
  { title: "Detail", minWidth: 320, cell: ({ detail }) => <Detail detail={detail} /> },
];

export function AuditLog() {
  const [{ area }, setState] = useQueryStates(STATE, { history: "push" });
  const people = usePeople().data?.rows;
  return (
    <>
      <search aria-label="Filters" className="flex flex-wrap items-center gap-2">
        <RangePicker />
        <Select
          aria-label="Area"
          icon={<ListFilter />}
          value={area ?? ""}
          onChange={(event) => void setState({ area: STATE.area.parse(event.target.value), page: null })}
        >
          <option value="">All areas</option>
          {AUDIT_AREAS.map((each) => (
            <option key={each} value={each}>
              {capitalise(each)}
            </option>
          ))}
        </Select>
        <PersonPicker people={people} />
      </search>
      <ListCard
        title="Audit log"
        noun="action"
        emptyNoun={area ? `${area} action` : undefined}
        path="/audit"
        params={{ area }}
        columns={COLUMNS}
        rowKey={({ id }) => String(id)}
        hint="Changes to policy, people, tokens and settings are listed here, with exports and deletions."
      />
    </>
  );
}
