import { findKnownFormats, findTokens } from "./known-formats";
import { findNamedValues } from "./named-values";
import { findPhrases } from "./phrases";
import { findProgramFlags } from "./program-flags";
import {
  ARGUMENT_QUOTE,
  concat,
  couldBeSecret,
  type FindSpans,
  NONE,
  readValue,
  REDACTED,
  type Span,
} from "./values";

/** Masking one secret moves word boundaries, which can uncover another. */
const MAX_PASSES = 8;

const MAX_ASSIGNMENTS = 8;

/** A short word with no punctuation can hold no secret that we could recognise. Most fields are such. */
const PLAIN = /^[\w./-]{0,15}$/;

/** A word that each secret's name and each phrase needs, so that most lines are passed in one test. */
const NAME_HINT =
  /pass|p[ws][dk]|pw|secre|secure|token|auth|cred|key|pat(?!h)|pin(?!g)|salt|pepper|jwt|bearer|otp|mnemonic|seed|sig|sess|sid|cookie|code|honeycomb|identified|login|base64|literal|sudo|seal|unlock|obscure|kinit|crypt|env add/i;

const USUAL_ID = /^(?:[0-9a-f-]{36}|toolu_\w+)$/;

/** Replaces each secret in a text with `[redacted]`, and leaves the rest as it is. */
export function redact(text: string, findOwn?: FindSpans): string {
  let current = text;
  for (let pass = 0; pass < MAX_PASSES; pass++) {
    const spans = findSecrets(current, findOwn);
    const next = spans.length === 0 ? current : mask(current, spans);
    if (next === current) return current;
    current = next;
  }
  return REDACTED;
}

/** For ids, which are random by design: only an issuer's mark makes one a secret. */
export function redactId(id: string): string {
  return USUAL_ID.test(id) ? id : mask(id, findTokens(id));
}

/** Redacts a command's arguments as one line, since a flag makes the next argument a secret. */
export function redactArguments(words: string[], findOwn?: FindSpans): string[] {
  const quotes = words.map((word) => (/[\s"'`;&|<>()\\]/.test(word) ? ARGUMENT_QUOTE : ""));
  const quoted = words.map((word, index) => (quotes[index] ? ARGUMENT_QUOTE + word + ARGUMENT_QUOTE : word));
  const spans = findSecrets(quoted.join(" "), findOwn);
  if (spans.length === 0) return words;
  let offset = 0;
  return words.map((word, index) => {
    const quoteLength = quotes[index]?.length ?? 0;
    const start = offset + quoteLength;
    offset = start + word.length + quoteLength + 1;
    const within = spans
      .map((span) => ({
        start: Math.max(span.start - start, 0),
        end: Math.min(span.end - start, word.length),
      }))
      .filter((span) => span.start < span.end);
    return redact(mask(word, within), findOwn);
  });
}

/** Each secret in a text, in order. Spans may overlap. */
export function findSecrets(text: string, findOwn?: FindSpans): readonly Span[] {
  const known = PLAIN.test(text) ? NONE : concat(findMarked(text), findAssigned(text));
  const spans = findOwn ? concat(known, findBetweenMasks(text, findOwn)) : known;
  return spans.length < 2 ? spans : spans.toSorted((a, b) => a.start - b.start);
}

/** A pattern such as `[a-z]{8}` must not find the mask that it left. */
function findBetweenMasks(text: string, find: FindSpans): readonly Span[] {
  if (!text.includes(REDACTED)) return find(text);
  let next = 0;
  return text.split(REDACTED).flatMap((piece) => {
    const offset = next;
    next += piece.length + REDACTED.length;
    return find(piece).map(({ start, end }) => ({ start: start + offset, end: end + offset }));
  });
}

function findMarked(text: string): readonly Span[] {
  const known = findKnownFormats(text);
  if (!/[\s=:>(]/.test(text)) return known;
  const named = NAME_HINT.test(text) ? concat(findNamedValues(text), findPhrases(text)) : NONE;
  return concat(concat(known, named), findProgramFlags(text));
}

/** In `P=hunter2; mysql -p$P`, only the variable's use says that its value is a secret. */
function findAssigned(text: string): readonly Span[] {
  if (!text.includes("$")) return NONE;
  return [...text.matchAll(/(?<![\w-])(\w{1,40})=/g)].slice(0, MAX_ASSIGNMENTS).flatMap((match) => {
    const value = readValue(text, match.index + match[0].length);
    const use = new RegExp(`\\$(?:${match[1]}\\b|\\{${match[1]}\\})`).exec(text);
    if (!value || !use || !couldBeSecret(value)) return [];
    const filled = text.slice(0, use.index) + value.text + text.slice(use.index + use[0].length);
    const isSecret = findMarked(filled).some(
      ({ start, end }) => start === use.index && end - start === value.text.length,
    );
    return isSecret ? [value] : [];
  });
}

function mask(text: string, spans: readonly Span[]): string {
  let result = "";
  let end = 0;
  for (const span of spans) {
    if (span.start > end || result === "") result += text.slice(end, span.start) + REDACTED;
    end = Math.max(end, span.end);
  }
  return result + text.slice(end);
}
