import leven from "leven";

/** Words from other tools' settings that mean one of ours. */
const SYNONYMS = new Map([
  ["deny", "block"],
  ["error", "block"],
  ["observe", "log"],
  ["allow", "off"],
  ["name", "id"],
  ["level", "stage"],
  ["action", "stage"],
  ["exclude", "except"],
  ["reason", "message"],
  ["edit", "write"],
]);

/** ` Did you mean "block"?`, or nothing where no choice is near. */
export function suggestSpelling(typed: unknown, choices: readonly string[]): string {
  if (typeof typed !== "string" || typed.length > 100) return "";
  const lower = typed.toLowerCase();
  const wanted = SYNONYMS.get(lower) ?? lower;
  const [nearest] = choices
    .map((choice) => ({ choice, distance: leven(wanted, choice) }))
    .filter(
      ({ choice, distance }) =>
        distance <= Math.max(2, choice.length / 3) || (choice.length > 3 && wanted.startsWith(choice)),
    )
    .sort((a, b) => a.distance - b.distance);
  return nearest ? ` Did you mean "${nearest.choice}"?` : "";
}
