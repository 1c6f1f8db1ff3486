/** Tables of programs and options are written as names with spaces between them, as manuals list them. */

const sets = new Map<string, ReadonlySet<string>>();

/** Only for lists written in our source: each is split once, when first needed, and kept. */
export function isAmong(name: string | undefined, list: string): boolean {
  let set = sets.get(list);
  if (!set) sets.set(list, (set = new Set(list.split(/\s+/).filter(Boolean))));
  return name !== undefined && set.has(name);
}

/** A look-up in a table whose keys may list several names: `{ "cat, tac": … }`. Indexed on first use. */
export function defineTable<Value>(rows: Record<string, Value>): (name: string) => Value | undefined {
  let index: Map<string, Value> | undefined;
  return (name) => {
    index ??= new Map(
      Object.entries(rows).flatMap(([names, value]) =>
        names.split(/,\s*/).map((key) => [key, value] as const),
      ),
    );
    return index.get(name);
  };
}
