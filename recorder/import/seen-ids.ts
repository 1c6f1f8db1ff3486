const SLOTS = 2 ** 20;

/** The ids met so far, in a fixed 8 MB. When half full it starts again, and leaves older repeats to the server. */
export class SeenIds {
  private readonly slots = new Float64Array(SLOTS);
  private size = 0;

  /** Says whether the id is new. Ids are hashes, so their first 52 bits tell them apart. */
  add(id: string): boolean {
    const key = Number.parseInt(id.slice(0, 13), 16) + 1;
    let slot = key % SLOTS;
    for (; this.slots[slot] !== 0; slot = (slot + 1) % SLOTS) if (this.slots[slot] === key) return false;
    this.slots[slot] = key;
    if (++this.size >= SLOTS / 2) {
      this.slots.fill(0);
      this.size = 0;
    }
    return true;
  }
}
