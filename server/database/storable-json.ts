const ESCAPES = /\\(?:\\|ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}|(u0000|ud[89a-f][0-9a-f]{2}))/gi;

/** Postgres stores neither NUL nor half a surrogate pair. This turns each, in JSON text, into U+FFFD. */
export function storableJson(json: string): string {
  return json.replace(ESCAPES, (escape, unstorable) => (unstorable ? "\uFFFD" : escape));
}

/** For a `::json` parameter. */
export function toJson(value: unknown): string {
  return storableJson(JSON.stringify(value));
}
