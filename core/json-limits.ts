export const JSON_LIMITS = {
  levels: 64,
  /** Three bytes, `{},`, parse to some sixty, so size alone does not bound memory. A full batch is well within this. */
  values: 1_000_000,
} as const;

const [QUOTE, BACKSLASH, COMMA, OPEN_ARRAY, CLOSE_ARRAY, OPEN_OBJECT, CLOSE_OBJECT] = Array.from(
  '"\\,[]{}',
  (sign) => sign.charCodeAt(0),
);

/** The limit that a request's body is over, found without building any of it. */
export function findExcess(json: Uint8Array): keyof typeof JSON_LIMITS | undefined {
  let depth = 0;
  let values = 0;
  for (let at = 0; at < json.length; at++) {
    const byte = json[at];
    if (byte === QUOTE) {
      for (at++; at < json.length && json[at] !== QUOTE; at++) if (json[at] === BACKSLASH) at++;
    } else if (byte === COMMA) {
      values++;
    } else if (byte === CLOSE_ARRAY || byte === CLOSE_OBJECT) {
      depth--;
    } else if (byte === OPEN_ARRAY || byte === OPEN_OBJECT) {
      values++;
      if (++depth > JSON_LIMITS.levels) return "levels";
    }
  }
  return values > JSON_LIMITS.values ? "values" : undefined;
}
