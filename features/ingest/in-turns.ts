import { setImmediate } from "node:timers/promises";

/** About a quarter of a millisecond of work. */
const TURN_ITEMS = 16;

/** Lets other requests go on meanwhile, above all a batch that others wait for and that has only to commit. */
export async function forEachInTurns<Item>(
  items: Item[],
  visit: (item: Item, index: number) => void,
): Promise<void> {
  for (const [index, item] of items.entries()) {
    if (index % TURN_ITEMS === TURN_ITEMS - 1) await setImmediate();
    visit(item, index);
  }
}
