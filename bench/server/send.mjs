// @ts-check
import { gzipSync } from "node:zlib";

/** Recorders that are sending at any one moment. */
const SENDERS = 8;

/** @typedef {{ person: number, count: number, body: Uint8Array<ArrayBuffer> }} Request */

/** @param {number} person */
export const tokenOf = (person) => `made-up-machine-token-${person}`;

/** @param {import("../data/team").Batch} batch @returns {Request} */
export const toRequest = ({ person, events }) => ({
  person,
  count: events.length,
  body: gzipSync(`{"events":[${events.join(",")}]}`, { level: 1 }),
});

/** Sends a batch as a recorder does, and insists that all of it is stored. @param {string} url @param {Request} request */
export async function send(url, { person, count, body }) {
  const headers = { authorization: `Bearer ${tokenOf(person)}`, "content-encoding": "gzip" };
  const answer = await (await fetch(`${url}/api/v1/events`, { method: "POST", headers, body })).json();
  if (answer.stored !== count)
    throw new Error(`Sent ${count} events: ${JSON.stringify(answer).slice(0, 500)}`);
  return count;
}

/**
 * Works through the items, a few at once, until they or the time run out. As with a recorder, a person's next batch
 * waits for the answer to their last.
 * @template {{ person: number }} Item
 * @param {Iterable<Item>} items @param {(item: Item) => Promise<number>} work Gives the events that it stored.
 */
export async function drain(items, work, seconds = Infinity) {
  const [iterator, startedAt] = [items[Symbol.iterator](), performance.now()];
  const elapsed = () => (performance.now() - startedAt) / 1000;
  /** What each person who is sending has still to send. @type {Map<number, Item[]>} */
  const queues = new Map();
  let events = 0;
  async function sender() {
    for (let next = iterator.next(); !next.done && elapsed() < seconds; next = iterator.next()) {
      const { person } = next.value;
      if (queues.get(person)?.push(next.value)) continue;
      const queue = [next.value];
      queues.set(person, queue);
      for (const item of queue) {
        const stored = elapsed() < seconds ? await work(item) : 0;
        events += stored;
      }
      queues.delete(person);
    }
  }
  await Promise.all(Array.from({ length: SENDERS }, sender));
  return { events, seconds: elapsed(), perSecond: Math.round(events / elapsed()) };
}
