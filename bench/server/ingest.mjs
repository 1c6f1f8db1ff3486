// @ts-check
import { setTimeout as delay } from "node:timers/promises";
import { percentile } from "../hook/workspace.mjs";
import { mapLazily } from "./data-set.mjs";
import { drain, send, toRequest } from "./send.mjs";
import { timeRequest, VIEWS } from "./views.mjs";

/** @typedef {import("./data-set.mjs").DataSet} DataSet @typedef {import("./start.mjs").Server} Server */

/** More than any server here takes in a second. */
const MAX_RATE = 25_000;

/** @param {Iterable<import("../data/team").Batch>} batches @param {number} size */
function* cutInto(batches, size) {
  for (const { person, events } of batches)
    while (events.length > 0) yield { person, events: events.splice(0, size) };
}

/** Requests are made up beforehand, so that the two cores go to the server. @param {DataSet} dataSet @param {Server} server @param {number} seconds */
export async function benchIngest(dataSet, server, seconds) {
  const requests = [...mapLazily(dataSet.freshBatches(MAX_RATE * seconds), toRequest)];
  /** @type {number[]} */
  const memoryMb = [];
  const full = await drain(
    requests,
    (request) => send(server.url, request).finally(() => memoryMb.push(server.memoryMb())),
    seconds,
  );
  const small = await drain(
    mapLazily(cutInto(dataSet.freshBatches(100_000), 5), toRequest),
    (request) => send(server.url, request),
    5,
  );
  console.log(
    `Ingest: ${full.perSecond} events/s for ${Math.round(full.seconds)} s, ` +
      `with a median of ${percentile(memoryMb, 0.5)} MB in the app and at most ${Math.max(...memoryMb)}. In batches of 5: ${small.perSecond / 5} requests/s.`,
  );
  return full.perSecond;
}

/** @param {DataSet} dataSet @param {Awaited<ReturnType<typeof import("./baseline.mjs").startBaseline>>} baseline */
export async function timeBaselineIngest(dataSet, baseline) {
  const post = (/** @type {import("../data/team").Batch} */ { events }) =>
    baseline.call("", events[0]).then(() => 1);
  await drain(cutInto(dataSet.freshBatches(100_000), 1), post, 3);
  return (await drain(cutInto(dataSet.freshBatches(100_000), 1), post, 10)).perSecond;
}

/** Sends 500 events a second, 50 at a time, until `work` is done. @template Result @param {DataSet} dataSet @param {Server} server @param {number} seconds At most. @param {() => Promise<Result>} work */
async function whileArriving(dataSet, server, seconds, work) {
  const requests = [...mapLazily(cutInto(dataSet.freshBatches(600 * seconds), 50), toRequest)];
  const done = new AbortController();
  const startedAt = performance.now();
  const sent = [];
  const result = work().finally(() => done.abort());
  let events = 0;
  for (const request of requests) {
    await delay(startedAt + events * 2 - performance.now());
    if (done.signal.aborted) break;
    sent.push(send(server.url, request));
    events += request.count;
  }
  await Promise.all(sent);
  return { result: await result, perSecond: Math.round((events * 1000) / (performance.now() - startedAt)) };
}

/** @param {DataSet} dataSet @param {Server} server */
export async function benchViewsUnderLoad(dataSet, server) {
  async function timeViews() {
    const medians = [];
    for (const [, path] of VIEWS) {
      const times = [];
      for (let sample = 0; sample < 16; sample++) times.push(await timeRequest(server, path, sample));
      medians.push(percentile(times, 0.5));
    }
    return medians;
  }
  const quiet = await timeViews();
  const { result: busy, perSecond } = await whileArriving(dataSet, server, 120, () =>
    delay(3000).then(timeViews),
  );
  const ratios = busy.map((ms, index) => ms / (quiet[index] ?? NaN));
  const sum = (/** @type {number[]} */ times) => times.reduce((a, b) => a + b);
  console.log(
    `Views while ${perSecond} events/s arrive: ${(sum(busy) / sum(quiet)).toFixed(2)}× slower in all; ` +
      `the worst, ${VIEWS[ratios.indexOf(Math.max(...ratios))]?.[0]}, ${Math.max(...ratios).toFixed(2)}×.`,
  );
}

/** Memory each minute, while events arrive and a viewer opens two views a second. @param {DataSet} dataSet @param {Server} server @param {number} minutes */
export async function benchSoak(dataSet, server, minutes) {
  const { result, perSecond } = await whileArriving(dataSet, server, minutes * 60, async () => {
    const readings = [];
    for (let sample = 0; readings.length < minutes; sample++) {
      await Promise.all([timeRequest(server, VIEWS[sample % VIEWS.length]?.[1] ?? "", sample), delay(500)]);
      if (sample % 120 === 119) readings.push(server.memoryMb());
    }
    return readings;
  });
  console.log(
    `Memory each minute under ${perSecond} events/s and two views a second, MB: ${result.join(", ")}.`,
  );
}
