import { couldBeSecret, readValue, type Span, type Value } from "./values";

/** `NAME=`, `name:`, `"name": `, `${NAME:-`, `name => `, or a flag and the space after it. */
const NAME =
  /(?<![\w.-])(?:([\w.-]{2,80})(?:\\?["']\]?)?([ \t]{0,8}(?:=>|:=|:-|=(?!=)|:(?!:))[ \t]{0,8})|(--?[A-Za-z][\w.-]{1,80})[ \t]{1,8}(?!-))/g;

const PASSWORD_NAME = /(?:pass(?:word|wd|phrase|code)|(?:^|_|db|store|key|ssh)pass|(?:^|_)pwd?)_?\d?$/;
const SECRET_NAME =
  /(?:secret|token|authorization|credentials?|(?:^|_)(?:auth|creds|pat|salt|pepper|jwt|bearer|otp)|key_base|sess(?:ion)?id|(?:api|access|secret|private|signing|encryption|master|licen[cs]e|account|app|application|client|auth|subscription|service|role|admin|deploy|write|shared|functions|unseal|hmac)_?key(?:_data)?)(?:_(?:\d|prod|production|dev|staging|test|live|old|new|value|string|b64|base64))?$/;
/** Names that hold a secret only sometimes, so the value decides. */
const DOUBTFUL_NAME = /(?:^|_)(?:key|sig|signature|session|sid|cookie|code)$/;
/** `STRIPE_KEY` or `TOKEN_GITHUB`, unless the last word says that it is about a secret, as in `TOKEN_TTL`. */
const LIKELY_VARIABLE =
  /^(?=[A-Z\d_]+$)(?:\w+_KEY$|(?:\w*_)?(?:PASSWORD|SECRET|TOKEN)_(?!(?:\w*_)?(?:FILE|PATH|DIR|UR[LI]|ID|NAME|ARN|TTL|TYPE|ENDPOINT|VERSION)$))/;
const HARMLESS_NAME =
  /(?:^|_)(?:no|ask|prompt|skip|with|use|show|max|page|next|continuation|idempotency|public|publishable|cache|sort|partition|primary|foreign)_[a-z]+$/;

const SCHEME =
  /(?:bearer|basic|token|digest|negotiate|apikey|api-key|bot|ssws|oauth|key|splunk|geniekey) +/iy;

/** Finds the values of assignments, headers, fields and flags whose names say that they are secret. */
export function findNamedValues(text: string): Span[] {
  const spans: Span[] = [];
  NAME.lastIndex = 0;
  for (let match = NAME.exec(text); match; match = NAME.exec(text)) {
    const [whole, field, separator = " ", flag] = match;
    const name = toSnakeCase(field ?? flag ?? "");
    const isLikely = field !== undefined && LIKELY_VARIABLE.test(field) && !HARMLESS_NAME.test(name);
    const kind = classifyName(name) ?? (isLikely ? "doubtful" : undefined);
    if (!kind) continue;
    // `test:auth:unit` and `token:12:3` are not fields, but `X-Api-Key:…` and `"token":…` are.
    if (separator === ":" && !/["'-]|^authorization/i.test(whole)) continue;

    SCHEME.lastIndex = NAME.lastIndex;
    const hasScheme = SCHEME.test(text);
    const value = readValue(text, hasScheme ? SCHEME.lastIndex : NAME.lastIndex);
    if (!value || closesQuote(text, match.index, value)) continue;
    NAME.lastIndex = value.end;

    const isCode =
      !value.isQuoted && (text[value.end] === "(" || /^(?:process\.env|os\.environ)/.test(value.text));
    if (isCode || !couldBeSecret(value)) continue;
    const mayBeProse = !value.isQuoted && !hasScheme && separator !== " " && /^\s|\s$/.test(separator);
    if (kind === "doubtful" && !(isLikely ? mixesLettersAndDigits : looksLikeKey)(value.text)) continue;
    if (mayBeProse && isWord(value.text) && (kind !== "password" || text[value.end] === " ")) continue;
    // A check reports `PASS: all tests`.
    if (field === "PASS" && separator.startsWith(":")) continue;
    if (flag && /^(?:id|type)=/.test(value.text)) continue;
    spans.push(value);
  }
  return spans;
}

export function isSecretName(name: string): boolean {
  const kind = classifyName(toSnakeCase(name));
  return kind === "password" || kind === "secret";
}

function classifyName(name: string): "password" | "secret" | "doubtful" | undefined {
  if (HARMLESS_NAME.test(name)) return undefined;
  if (PASSWORD_NAME.test(name)) return "password";
  if (SECRET_NAME.test(name)) return "secret";
  return DOUBTFUL_NAME.test(name) ? "doubtful" : undefined;
}

function toSnakeCase(name: string): string {
  return name
    .replace(/([a-z])([A-Z])/g, "$1_$2")
    .replace(/[.-]/g, "_")
    .toLowerCase();
}

/** In `grep "password=" src`, the quote after the name ends a word and opens no value. */
function closesQuote(text: string, nameIndex: number, value: Value): boolean {
  if (!value.isQuoted) return false;
  const quote = text[value.start - 1] ?? "";
  const isUnopened = text[nameIndex - 1] === quote && !text.slice(nameIndex, value.start - 1).includes(quote);
  return isUnopened || /^\s/.test(value.text);
}

function isWord(text: string): boolean {
  return /^[A-Za-z][a-z.,_-]{0,14}$/.test(text);
}

function mixesLettersAndDigits(text: string): boolean {
  return text.length >= 8 && /\d/.test(text) && /[a-z]/i.test(text);
}

function looksLikeKey(text: string): boolean {
  return (
    /^[\w+/=%:.-]{16,}$/.test(text) && /\d\D+\d+\D+\d/.test(text.slice(0, 64)) && !/\.\w{1,5}$/.test(text)
  );
}
