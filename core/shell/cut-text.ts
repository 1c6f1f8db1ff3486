/** Marks a stretch that only running the line would tell. A private-use character, so it survives reparsing. */
export const UNKNOWN = "\uE000";

/** Stands for what is unknown or was cut, wherever text is shown. */
export const ELLIPSIS = "…";

const MAX_INLINE_TEXT = 120;

/** Deep paths and addresses are longer than a message's first words, and useless when cut. */
const LONG_PATH = /^(?=.*\/)[\w./@~+:=%()[\]-]{1,300}$/;

/** Cuts only at white space: half a token would be too short for redaction to recognise. */
export function cutAtSpace(text: string, maxLength: number): string {
  if (text.length <= maxLength) return text;
  let end = maxLength - 1;
  while (end > 0 && !/\s/.test(text.charAt(end))) end--;
  return text.slice(0, end) + ELLIPSIS;
}

export function isLongText(text: string): boolean {
  if (text.length > MAX_INLINE_TEXT) return !LONG_PATH.test(text);
  return text.trim().includes("\n");
}

/** What is kept of inline text: its first line, up to `MAX_INLINE_TEXT` characters. */
export function cutText(text: string): string {
  if (!isLongText(text)) return text.replaceAll(UNKNOWN, ELLIPSIS);
  const start = text.slice(0, MAX_INLINE_TEXT + 1).replaceAll(UNKNOWN, ELLIPSIS);
  const lineEnd = start.indexOf("\n");
  return lineEnd < 0 ? cutAtSpace(start, MAX_INLINE_TEXT) : start.slice(0, lineEnd) + ELLIPSIS;
}
