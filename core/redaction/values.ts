export const REDACTED = "[redacted]";

/** Quotes an argument when a list is read as one line. Unlike ' and ", no real argument holds it. */
export const ARGUMENT_QUOTE = "\uE002";

/** Where a secret sits in a text. `end` is exclusive. */
export interface Span {
  start: number;
  end: number;
}

export type FindSpans = (text: string) => readonly Span[];

/** What nearly every search gives. Sharing it keeps ordinary events from making garbage. */
export const NONE: readonly Span[] = [];

export function concat(first: readonly Span[], second: readonly Span[]): readonly Span[] {
  return second.length === 0 ? first : [...first, ...second];
}

export interface Value extends Span {
  text: string;
  isQuoted: boolean;
}

/** `$TOKEN`, `${TOKEN}`, `$(…)`, `%TOKEN%` and `{{ token }}` say where a secret is, not what it is. */
const REFERENCE =
  /(?:\\?"|\uE002)?(?:\\?\$(?:[{(]|env:|(?![a-z_]\w{0,40}\d\w{0,40}[a-z]\w{0,40}\d|[a-z]{1,20}[A-Z][a-z]{0,20}\d[a-z])[A-Za-z_]\w{0,80}(?![\w$!@#%^*]))|`|%\w{1,80}%|\{\{)|'\$?\{/y;

/** An unclosed quote runs to the end, since the text may have been cut. */
const VALUE =
  /\\"((?:[^\\]|\\(?!"))*)|"((?:[^"\\]|\\.)*)|\$?'([^']*)|\uE002([^\uE002]*)|((?:\\[^"\n]|(?!,[A-Za-z][\w.]{2,80}=)[^\s"'`;&|<>()\\\uE002]|(?<=\w)&(?=[\w!@#$%^*])(?![\w.%[\]-]{1,80}=))+(?<![},]))/dsy;

/** The shell joins `pa'$$'word` into one value. */
const QUOTED_TAIL = /(?:(?:'[^\s',:]{1,100}'|"[^\s",:$]{1,100}")\w{0,100}){1,8}/y;

const PLACEHOLDER = /^(?:true|false|null|none|nil|undefined|yes|no|on|off|[01]|\*+|\.{3}|…|<[\w -]+>)$/i;
const PATH = /^(?:~|\.{1,2}|\/[a-z]+)(?:\/[a-z0-9._/-]*)?$|^\/(?:Users|home)\/[\w./-]+$/;

/** Reads the value that starts at `index`, without its quotes. */
export function readValue(text: string, index: number): Value | undefined {
  REFERENCE.lastIndex = index;
  if (REFERENCE.test(text)) return undefined;
  VALUE.lastIndex = index;
  const ranges = VALUE.exec(text)?.indices?.slice(1) ?? [];
  const form = ranges.findIndex((range) => range !== undefined);
  const range = ranges[form];
  if (!range) return undefined;
  const isQuoted = form < ranges.length - 1;
  const [start] = range;
  QUOTED_TAIL.lastIndex = range[1];
  const end = !isQuoted && QUOTED_TAIL.test(text) ? QUOTED_TAIL.lastIndex : range[1];
  return { start, end, text: text.slice(start, end), isQuoted };
}

export function couldBeSecret({ text }: Value): boolean {
  return text !== "" && !PLACEHOLDER.test(text) && !PATH.test(text);
}

/** Random text changes between upper case, lower case and digits far more often than words do. */
export function looksRandom(text: string): boolean {
  if (!/\d/.test(text) || !/[a-z]/.test(text) || !/[A-Z]/.test(text)) return false;
  const runs = text.match(/[a-z]+|[A-Z]+|\d+/g) ?? [];
  return runs.length / text.length > 0.45;
}
