import type { Cluster, Query } from "./cluster";
import { compareRollups } from "./compare-rollups";
import { type Happening, type Ledger, nameOf } from "./ledger";
import type { Machine } from "./machine";

const sum = (machines: Machine[], count: (machine: Machine) => number) =>
  machines.reduce((total, machine) => total + count(machine), 0);

async function readStored(query: Query): Promise<string[]> {
  const rows = await query<Happening>(`
    SELECT kind, replace(events.id::text, '-', '') AS id, sessions.key AS session, turn::text,
      json_build_object('id', call_id, 'target', target) AS call
    FROM events JOIN sessions ON sessions.id = session_id`);
  return rows.map(nameOf);
}

/** Holds the database and each machine's own counts against the ledger. */
export async function verify(cluster: Cluster, ledger: Ledger, machines: Machine[]) {
  const { total: listed } = await cluster.call("GET", "/events?from=2000-01-01&to=2999-01-01&limit=1");
  const { stored, rollups } = await cluster.inspect(async (query) => ({
    stored: await readStored(query),
    rollups: await compareRollups(query),
  }));
  const distinct = new Set(stored);
  const lost = [...ledger.appended].filter((name) => !distinct.has(name));
  const countDropped = ({ atRisk }: Machine) => atRisk.filter((name) => !ledger.appended.has(name)).length;
  return {
    hooks: sum(machines, ({ hooks }) => hooks),
    appended: ledger.appended.size,
    stored: stored.length,
    lost: lost.length,
    firstLost: lost.slice(0, 5),
    countedTwice: stored.length - distinct.size,
    isListTotalRight: listed === stored.filter((name) => !name.startsWith("usage ")).length,
    rollups,
    droppedOnFullDisks: sum(machines, countDropped),
    uncountedDrops: sum(machines, (machine) =>
      Math.max(0, countDropped(machine) - machine.countOf("dropped")),
    ),
    tornLines: sum(machines, (machine) => machine.countOf("torn")),
    otherLosses: sum(
      machines,
      (each) => each.countOf("rejected") + each.countOf("failed") + each.countOf("unreadable"),
    ),
    skewedEvents: ledger.skewed.size,
  };
}
