const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const LONGEST_ESCAPE = String.raw`\u0000`.length;

/** At each end. No input of a model's is this long, and only the ends of a tool's output are read. */
const KEPT_BYTES = 512 * 1024;

/** Decodes a line of JSON without the middle of its longest strings, which would take four times their size to parse. */
export function decodeShortened(json: Buffer): string {
  if (json.length <= 2 * KEPT_BYTES) return json.toString();
  let text = "";
  let from = 0;
  for (let open = json.indexOf(QUOTE); open >= 0;) {
    const close = findClosingQuote(json, open);
    if (close - open > 2 * KEPT_BYTES) {
      text += `${json.toString("utf8", from, findCut(json, open + KEPT_BYTES, close))}\\n`;
      from = findCut(json, close - KEPT_BYTES, close);
    }
    open = json.indexOf(QUOTE, close + 1);
  }
  return text + json.toString("utf8", from);
}

function findClosingQuote(json: Buffer, open: number): number {
  let at = json.indexOf(QUOTE, open + 1);
  while (at >= 0 && isEscaped(json, at)) at = json.indexOf(QUOTE, at + 1);
  return at < 0 ? json.length : at;
}

function isEscaped(json: Buffer, at: number): boolean {
  let start = at;
  while (json[start - 1] === BACKSLASH) start--;
  return (at - start) % 2 === 1;
}

/** The first place from `start` that is not inside an escape. */
function findCut(json: Buffer, start: number, close: number): number {
  for (let at = start; at < close; at++) {
    const startsEscape = json[at] === BACKSLASH && !isEscaped(json, at);
    if (startsEscape || !json.subarray(at - LONGEST_ESCAPE + 1, at).includes(BACKSLASH)) return at;
  }
  return close;
}
