import { setImmediate } from "node:timers/promises";
import PQueue from "p-queue";

/** About a quarter of a millisecond of work. */
const TURN_ITEMS = 16;

const longLists = new PQueue({ concurrency: 1 });

/**
 * Lets other requests go on meanwhile, above all a batch that others wait for and that has only to commit. Long lists
 * go one after another: side by side, they would all end together, with the database idle until then.
 */
export async function forEachInTurns<Item>(
  items: Item[],
  visit: (item: Item, index: number) => void,
  priority = 0,
): Promise<void> {
  if (items.length <= TURN_ITEMS) return items.forEach(visit);
  await longLists.add(
    async () => {
      for (const [index, item] of items.entries()) {
        if (index % TURN_ITEMS === 0) await setImmediate();
        visit(item, index);
      }
    },
    { priority },
  );
}
