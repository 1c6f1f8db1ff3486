import { spawn } from "node:child_process";
import { appendFileSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { attempt } from "@/recorder/errors";
import type { Random } from "@/server/demo/random";
import type { Cluster } from "./cluster";
import type { Machine } from "./machine";
import { kill, until } from "./processes";
import type { FaultyProxy, Passage } from "./proxy";

export interface Scene {
  machine: Machine;
  cluster: Cluster;
  proxy: FaultyProxy;
  random: Random;
  /** Counts from 0 for each kind of fault. */
  round: number;
}

/** Each resolves only once it has struck where it was meant to, and tries again until then. */
export type Fault = (scene: Scene) => Promise<unknown>;

const HOUR_MS = 3600_000;
/** Past the server's clock, in months that have no partition yet, slightly off, and back in 1970. */
const SKEWS_MS = [48 * HOUR_MS, -400 * 24 * HOUR_MS, 0.5 * HOUR_MS, -3 * HOUR_MS, HOUR_MS - Date.now()];

export const MACHINE_FAULTS = {
  "recorder killed during a hook": (scene) => scene.machine.interrupt(() => killDuringHook(scene, false)),

  "hook and recorder killed": (scene) =>
    scene.machine.interrupt(async () => {
      while (!(await killDuringHook(scene, true)));
    }),

  /** Every second time, `flush` is sending the same batch beside the resident process, and dies with it. */
  async "sender killed before its acknowledgement"({ machine, proxy, round }) {
    const held = round % 2 === 1 ? await proxy.nextBatch(machine.token) : undefined;
    const flush = held && machine.hookline("flush");
    flush?.catch(() => {});
    for (let isKilled = false; !isKilled;) {
      const batch = await nextCommitted(proxy, machine, held);
      const resident = machine.findResident();
      flush?.child.kill("SIGKILL");
      isKilled = resident !== undefined && kill(resident);
      batch.hangUp();
    }
    held?.hangUp();
  },

  "acknowledgement dropped": async ({ machine, proxy }) => (await nextCommitted(proxy, machine)).hangUp(),

  /** What a recorder leaves that dies in the middle of a write. The next hook appends straight after it. */
  "last line torn": ({ machine, proxy, random }) =>
    machine.interrupt(async () => {
      kill(await machine.needResident());
      const queue = join(machine.privateFolder, "spool", encodeURIComponent(proxy.url));
      const line = Buffer.from(JSON.stringify({ id: random.hex(32), kind: "call", folder: "köln/東京" }));
      mkdirSync(queue, { recursive: true });
      appendFileSync(join(queue, "open.jsonl"), line.subarray(0, random.between(1, line.length - 1)));
      await machine.fire();
    }),

  /** Every second time the recorder is killed too, so that the rest runs with none able to start. */
  "disk filled": ({ machine, random, round }) =>
    machine.interrupt(async () => {
      const resident = await machine.needResident();
      const filler = join(machine.privateFolder, "filler");
      for (let left = random.between(4, 12); left > 0;) {
        // The sender makes room as it goes.
        while (attempt(() => (appendFileSync(filler, Buffer.alloc(1 << 20)), true)));
        if ((await machine.fire({ isDiskFull: true })).isWhole) continue;
        if (left-- === 3 && round % 2 === 1) kill(resident);
      }
      rmSync(filler);
    }),

  /** The clock jumps under a running recorder, and later jumps back. */
  "clock skewed": ({ machine, round }) =>
    machine.interrupt(async () => {
      const skewMs = SKEWS_MS[round % SKEWS_MS.length];
      const clock = `const { now } = Date; let skew = 0; Date.now = () => now() + skew;
        process.on("SIGUSR2", () => (skew = ${skewMs} - skew));`;
      await machine.needResident();
      await machine.hookline("stop");
      writeFileSync(`${machine.addressFile}.starting`, "");
      const preload = `--import=data:text/javascript,${encodeURIComponent(clock)}`;
      const resident = spawn("node", [preload, machine.bundle, "resident"], {
        env: machine.env,
        stdio: "ignore",
      });
      await until("the skewed recorder runs", () => machine.findResident() === resident.pid);
      resident.kill("SIGUSR2");
      for (let hooks = 0; hooks < 15; hooks++) await machine.fire();
      resident.kill("SIGUSR2");
    }),

  async "token revoked"({ machine, cluster, proxy }) {
    await cluster.call("DELETE", `/tokens/${machine.tokens[0]?.id}`);
    for (let status = 0; status !== 401;) {
      const batch = await proxy.nextBatch(machine.token);
      status = await batch.forward();
      batch.answer();
    }
    machine.tokens.shift();
    await machine.logIn();
  },
} satisfies Record<string, Fault>;

export const SERVER_FAULTS = {
  "app killed during a batch": (scene) =>
    killDuringBatch(scene, ({ upstream = "" }) => scene.cluster.killReplica(upstream)),

  "database killed during a batch": (scene) => killDuringBatch(scene, () => scene.cluster.killDatabase()),
} satisfies Record<string, Fault>;

async function killDuringHook({ machine, random }: Scene, killsHook: boolean): Promise<boolean> {
  const resident = await machine.needResident();
  const during = async (group: number) => {
    await sleep(random.between(0, 20));
    kill(resident);
    if (killsHook) kill(-group);
  };
  return (await machine.fire({ during })).wasKilled;
}

/** A batch that the server has committed, and whose sender has not heard so. `twin` goes at the same moment. */
async function nextCommitted(proxy: FaultyProxy, machine?: Machine, twin?: Passage): Promise<Passage> {
  for (;;) {
    const batch = await proxy.nextBatch(machine?.token);
    const [status] = await Promise.all([batch.forward(), twin?.forward()]);
    if (status === 200) return batch;
    batch.answer();
  }
}

async function killDuringBatch({ cluster, proxy, random }: Scene, strike: (batch: Passage) => Promise<void>) {
  for (let hasStruck = false; !hasStruck;) {
    const batch = await proxy.nextBatch();
    const answered = batch.forward();
    hasStruck = await Promise.race([answered.then(() => false), sleep(random.between(5, 120), true)]);
    if (hasStruck) await strike(batch);
    await answered;
    batch.answer();
  }
  await cluster.start();
  // The next kill has to find a server that is storing events again.
  for (let batches = 0; batches < 3; batches++) (await nextCommitted(proxy)).answer();
}
