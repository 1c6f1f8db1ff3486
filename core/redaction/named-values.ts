import { couldBeSecret, readValue, type Span, type Value } from "./values";

/** `NAME=`, `name:`, `"name": `, `${NAME:-`, `name => `, or a flag and the space after it. */
const NAME =
  /(?<![\w.-])(?:([\w.-]{2,80})(?:\\?["']\]?)?([ \t]{0,8}(?:=>|:=|:-|\?=|=(?!=)|:(?!:))[ \t]{0,8})|(--?[A-Za-z][\w.-]{1,80})[ \t]{1,8}(?!-))/g;

const PASSWORD_NAME =
  /(?:pass(?:word|wd|phrase|code|_phrase)|(?:^|_|db|pg|sql|store|key|ssh|root|admin|user|smtp|mail|ftp|proxy|bind|vault|sudo)pass|(?:^|_|db|root|admin|user|bind)pwd?|(?:^|_)psk)(?:_?\d|_(?:prod|production|dev|staging|test|old|new|value|hash|confirm(?:ation)?))?$/;
const SECRET_NAME =
  /(?:secret|token|authorization|credentials?|(?:^|_)(?:auth|creds|pat|salt|pepper|jwt|bearer|otp|mnemonic)|seed_phrase|honeycomb_team|key_base|sess(?:ion)?id|(?:api|access|secret|private|signing|encryption|master|licen[cs]e|account|app|application|client|auth|subscription|service|role|admin|deploy|write|shared|functions|unseal|hmac|sign|enc|crypt|crypto|cipher|aes|jwt|session|cookie|storage|routing|integration|ingest|consumer|server|webhook|registration|activation|recovery|certificate|priv|preshared|sas)_?key(?:_data)?)(?:_(?:\d|prod|production|dev|staging|test|live|old|new|value|string|b64|base64))?$/;
/** Names that hold a secret only sometimes, so the value decides. */
const DOUBTFUL_NAME = /(?:^|_)(?:key|sig|signature|session|sid|cookie|code|pin)$/;
/** `STRIPE_KEY` or `TOKEN_GITHUB`, unless the last word says that it is about a secret, as in `TOKEN_TTL`. */
const LIKELY_VARIABLE =
  /^(?=[A-Z\d_]+$)(?:\w+_KEY$|(?:\w*_)?(?:PASSWORD|SECRET|TOKEN)_(?!(?:\w*_)?(?:FILE|PATH|DIR|UR[LI]|ID|NAME|ARN|TTL|TYPE|ENDPOINT|VERSION)$))/;
const HARMLESS_NAME =
  /(?:^|_)(?:no|ask|prompt|skip|with|use|show|max|page|next|continuation|idempotency|public|publishable|cache|csrf_?field|sort|partition|primary|foreign)_[a-z]+$/;

/** After a bare colon: a quote, or letters and digits that are no version, position or script name. */
const BARE_VALUE = /^(?:\\?["']\w|(?!v?\d+[.:]|\w+:)(?=[^\s:/]*\d)(?=[^\s:/]*[A-Za-z])[^\s:/]{8})/;

const SCHEME =
  /(?:bearer|basic|token|digest|negotiate|apikey|api-key|bot|ssws|oauth|key|splunk|geniekey|sharedkey|ntlm|jwt|flyv1|klaviyo-api-key|deepl-auth-key|sso-key|zoho-oauthtoken|api-token|client-id|dpop) +/iy;

const OTHER_SCHEME = /[A-Za-z][A-Za-z-]{1,24} (?=(?=\S{0,60}\d)[\w+/=:.-]{12})/y;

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
    // A URL's user, as in `https://x-access-token:…@host`. Its password ends at the host.
    if (separator === ":" && text.startsWith("//", match.index - 2)) continue;
    // `test:auth:unit` and `token:12:3` are not fields, but `X-Api-Key:…` and `"token":…` are.
    const isBare = separator === ":" && !/["'-]|^authorization/i.test(whole);
    if (
      isBare &&
      (text[match.index - 1] === ":" || !BARE_VALUE.test(text.slice(NAME.lastIndex, NAME.lastIndex + 80)))
    )
      continue;

    SCHEME.lastIndex = NAME.lastIndex;
    const hasScheme = SCHEME.test(text);
    OTHER_SCHEME.lastIndex = NAME.lastIndex;
    const scheme = hasScheme
      ? SCHEME
      : name.endsWith("authorization") && OTHER_SCHEME.test(text) && OTHER_SCHEME;
    const value = readValue(text, (scheme || NAME).lastIndex);
    if (!value || closesQuote(text, match.index, value)) continue;
    NAME.lastIndex = value.end;

    const isCode =
      !value.isQuoted && (text[value.end] === "(" || /^(?:process\.env|os\.environ)/.test(value.text));
    if (isCode || !couldBeSecret(value)) continue;
    const isHeader = hasScheme || name.startsWith("x_");
    const mayBeProse = !value.isQuoted && !isHeader && separator !== " " && /^\s|\s$/.test(separator);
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
