/** Sets recorders to work, strikes them and the server on a seeded plan, and checks what is left. `run.mjs` starts it. */
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import PQueue from "p-queue";
import { hashSecret } from "@/server/auth/secrets";
import { seededRandom } from "@/server/demo/random";
import { Cluster, type Query } from "./cluster";
import { type Fault, MACHINE_FAULTS, SERVER_FAULTS } from "./faults";
import { Ledger } from "./ledger";
import { Machine } from "./machine";
import { until } from "./processes";
import { FaultyProxy } from "./proxy";
import type { Options } from "./run.mjs";
import { verify } from "./verify";

/** Few enough that each has several machines sending at once, and in a full run grows a segment of their own. */
const PEOPLE = 4;
const REPOS = 3;
const EVENTS_A_ROUND = { machine: 5000, server: 25_000 };
const MIN_MACHINE_ROUNDS = 2;
/** About three turns of an agent's. */
const HOOKS_A_BURST = 30;
/** The share of the run by which the agents may be ahead of a fault that has yet to strike. */
const MAX_LEAD = 0.2;
/** Past every size at which a filter gets a segment. */
const BALLAST_EVENTS = 1e9;

const folder = process.argv[2] ?? "";
const options: Options = JSON.parse(process.argv[3] ?? "");
const random = seededRandom(options.seed);
const newRandom = () => seededRandom(random.between(0, 2 ** 31 - 1));
const machineRounds = Math.max(MIN_MACHINE_ROUNDS, Math.ceil(options.events / EVENTS_A_ROUND.machine));
// A small run needs enough hooks to reach every measure.
const maxBatch = Math.min(300, Math.ceil(options.events / 20));

const readSeconds = () => Math.round(process.uptime());

const ledger = new Ledger();
const cluster = new Cluster(join(folder, "server"), options);
const proxy = new FaultyProxy(cluster, ledger);

async function addTeam(query: Query): Promise<Machine[]> {
  const people = await query<{ id: number }>(`
    INSERT INTO people (email, name, role, password_hash)
    SELECT n || '@example.com', 'Made-up person ' || n, 'member', '' FROM generate_series(1, ${PEOPLE}) n RETURNING id`);
  const machines: Machine[] = [];
  for (let index = 0; index < options.recorders; index++) {
    const tokens = [];
    for (let spare = 0; spare <= machineRounds; spare++) {
      const text = `made-up-token-${index}-${spare}`;
      const [token] = await query<{ id: number }>(
        "INSERT INTO tokens (hash, kind, name, person_id) VALUES ($1, 'machine', 'A machine', $2) RETURNING id",
        [hashSecret(text), people[index % PEOPLE]?.id],
      );
      tokens.push({ id: token?.id ?? 0, text });
    }
    machines.push(new Machine(join(folder, `home-${index}`), newRandom(), maxBatch, ledger, tokens));
  }
  return machines;
}

/** One of each shape before the first event, since a short run is too small to grow any. */
const addSegments = (query: Query) =>
  query(`
    INSERT INTO segments (person_id, folder, branch, repo_id)
    SELECT * FROM (
      VALUES ((SELECT max(id) FROM people), NULL, NULL), (NULL, 'web', NULL), (NULL, NULL, 'topic'), (NULL, '', 'main')
    ) shapes, (VALUES (NULL), ((SELECT min(id) FROM repos))) repos`);

/**
 * Has a scope with no events claim a long history. As its folder and branch next grow, the server builds their
 * segments, across repositories and within one, from the events that it has by then.
 */
const addBallast = (query: Query) =>
  query(`
    INSERT INTO scopes (person_id, repo_id, folder, branch, events)
    SELECT (SELECT min(id) FROM people), repo_id, folder, branch, ${BALLAST_EVENTS} FROM scopes
    ORDER BY repo_id DESC, events DESC LIMIT 1`);

/** Those of folders and branches. */
const countSegments = async () =>
  (await cluster.inspect((query) => query("SELECT FROM segments WHERE person_id IS NULL"))).length;

/** The seed fixes which fault strikes which machine after how many events. One target has one fault at a time. */
function planFaults(machines: Machine[]) {
  const plan = (faults: Record<string, Fault>, rounds: number) =>
    Object.entries(faults).flatMap(([name, strike]) =>
      Array.from({ length: rounds }, (_, round) => {
        const scene = { machine: random.pick(machines), cluster, proxy, random: newRandom(), round };
        const target = faults === SERVER_FAULTS ? cluster : scene.machine;
        const after = random.between(options.events * 0.02, options.events * 0.9);
        return { name, target, after, strike: () => strike(scene) };
      }),
    );
  return [
    ...plan(MACHINE_FAULTS, machineRounds),
    ...plan(SERVER_FAULTS, Math.ceil(options.events / EVENTS_A_ROUND.server)),
  ].sort((a, b) => a.after - b.after);
}

async function workThroughFaults(machines: Machine[]): Promise<Record<string, number>> {
  const fired = Object.fromEntries(
    Object.keys({ ...MACHINE_FAULTS, ...SERVER_FAULTS }).map((name) => [name, 0]),
  );
  const faults = planFaults(machines);
  const pending = new Set(faults);
  const hasEnough = () => ledger.appended.size >= options.events;
  const isAhead = () => {
    const [oldest] = pending;
    return hasEnough() || (oldest && ledger.appended.size > oldest.after + options.events * MAX_LEAD);
  };
  // Linux shares processors by session, and each recorder has its own: all at once, they would starve the server.
  const processors = new PQueue({ concurrency: availableParallelism() });
  const working = machines.map(async (machine) => {
    while (pending.size > 0 || !hasEnough()) {
      await processors.add(async () => {
        let hooks = 0;
        do await machine.step();
        while (++hooks < HOOKS_A_BURST && !isAhead());
      });
      // A fault that is late needs batches to strike, but no flood of them.
      if (isAhead()) await sleep(50 * machines.length);
    }
  });
  const turns = new Map<object, Promise<unknown>>();
  for (const [index, fault] of faults.entries()) {
    const { name, target, after, strike } = fault;
    await until("the recorders go on", () => ledger.appended.size >= after);
    if (index === Math.floor(faults.length / 4)) {
      // In the cluster's turn, so that the database is up.
      const turn = turns.get(cluster) ?? Promise.resolve();
      turns.set(
        cluster,
        turn.then(() => cluster.inspect(addBallast)),
      );
    }
    const previous = turns.get(target) ?? Promise.resolve();
    const count = () => {
      pending.delete(fault);
      fired[name] = (fired[name] ?? 0) + 1;
      if (!options.json) console.log(`${readSeconds()} s, ${ledger.appended.size} events: ${name}`);
    };
    turns.set(target, previous.then(strike).then(count));
  }
  await until("every fault has struck", () => pending.size === 0);
  await Promise.all([...working, ...turns.values()]);
  return fired;
}

/** With no `flush`: the resident processes have to get there by themselves. */
async function drain(machine: Machine): Promise<void> {
  const isSent = async () => (await machine.needResident()) && machine.listSegments().length === 0;
  await until("a spool is empty", isSent, 100);
  await machine.hookline("stop");
  // It may have read a turn's usage, or been sending, at the last moment.
  if (machine.listSegments().length > 0) await machine.hookline("flush");
}

process.on("exit", (code) => code !== 0 && console.error(proxy.statuses, cluster.describeFailures()));
await Promise.all([cluster.start(), proxy.listen()]);
const machines = await cluster.inspect(addTeam);
await Promise.all(
  machines.map((machine, index) =>
    machine.install(
      proxy.url,
      `https://example.com/sample/shop-${index % REPOS}.git`,
      index % 3 === 1 ? "topic" : "main",
    ),
  ),
);
await cluster.inspect(addSegments);
const firstSegments = await countSegments();
const fired = await workThroughFaults(machines);
await Promise.all(machines.map(drain));
await cluster.inspect((query) => query(`DELETE FROM scopes WHERE events = ${BALLAST_EVENTS}`));
const found = await verify(cluster, ledger, machines);
const grownSegments = (await countSegments()) - firstSegments;
await cluster.stop();

const failures = Object.entries({
  "Appended events were lost": found.lost > 0,
  "Events were counted twice": found.countedTwice > 0,
  "Rollups differ from the raw events": found.rollups.differing > 0 || !found.isListTotalRight,
  "A measure had no events": found.rollups.emptyMeasures.length > 0,
  "Events dropped on a full disk were not counted": found.uncountedDrops > 0,
  "A torn line was not counted": found.tornLines < (fired["last line torn"] ?? 0),
  "An input or an event was set aside": found.otherLosses > 0,
  "A fault had no effect": [found.droppedOnFullDisks, found.skewedEvents, proxy.resent].includes(0),
  "The server answered 500": "500" in proxy.statuses,
}).flatMap(([failure, hasHappened]) => (hasHappened ? failure : []));
const seconds = readSeconds();
const report = {
  ...found,
  grownSegments,
  resentEvents: proxy.resent,
  answers: proxy.statuses,
  fired,
  seconds,
  failures,
};

if (options.json) console.log(JSON.stringify(report));
else console.log(report, failures.length > 0 ? "\nFailed." : "\nPassed.");
process.exit(failures.length > 0 ? 1 : 0);
