import { UNKNOWN } from "../cut-text";

export type Language = "python" | "javascript" | "ruby" | "perl" | "php";

export interface Token {
  kind: "string" | "name" | "mark";
  /** A string's value, with its escapes undone. */
  text: string;
  /** A string that may hold `{name}` or `${name}`. */
  isTemplate?: boolean;
  /** A string in backticks, which Ruby, Perl and PHP hand to a shell. */
  isBackticked?: boolean;
}

/** Closing quotes are optional, so that an unclosed string costs one pass and not one for each quote in it. */
const STRING = String.raw`"""[^]*?(?:"""|$)|'''[^]*?(?:'''|$)|"(?:\\[^]|[^"\\\n])*"?|'(?:\\[^]|[^'\\\n])*'?|\x60(?:\\[^]|[^\x60\\])*\x60?`;
const SLASH_COMMENT = String.raw`//.*|/\*[^]*?(?:\*/|$)`;
/** After one of these marks a slash starts a regular expression, whose quotes start no string. */
const REGEXP = String.raw`(?<=[(,=] ?)/(?:\\.|[^/\\\n]){1,200}/`;

function tokenPattern(language: Language): RegExp {
  const skipped = language === "javascript" || language === "php" ? SLASH_COMMENT : "#.*";
  const regExp = language === "javascript" ? REGEXP : "(?!)";
  return new RegExp(
    String.raw`${skipped}|(${regExp})|([rRbBfFu]{0,2})(${STRING})|([\w$]+)|(::|->|=>|\?\.|[=!<>]=+|\n|\S)`,
    "g",
  );
}

const ESCAPES = new Map([
  ["n", "\n"],
  ["t", "\t"],
]);

function readString(prefix: string, quoted: string, language: Language): Token {
  const quote = /^(?:"""|'''|.)/.exec(quoted)?.[0] ?? "";
  const body = quoted.slice(quote.length, quoted.endsWith(quote) ? -quote.length : undefined);
  const text = /r/i.test(prefix)
    ? body
    : body.replace(/\\([nt\\"'`])/g, (_, char: string) => ESCAPES.get(char) ?? char);
  const isTemplate =
    language === "python" ? /f/i.test(prefix) : quote === "`" || (language !== "javascript" && quote === '"');
  return { kind: "string", text, isTemplate, isBackticked: quote === "`" && language !== "javascript" };
}

/** Splits code into strings, names and marks, and drops its comments. */
export function listTokens(code: string, language: Language, limit: number): Token[] {
  const tokens: Token[] = [];
  let depth = 0;
  for (const [, regExp, prefix = "", quoted, name, mark] of code.matchAll(tokenPattern(language))) {
    if (mark === "(") depth++;
    else if (mark === ")") depth--;
    // In Python a line goes on inside brackets, and strings that stand side by side are one string.
    if (language === "python" && mark === "\n" && depth > 0) continue;
    if (language === "python" && quoted !== undefined && tokens.at(-1)?.kind === "string")
      tokens.push({ kind: "mark", text: "+" });
    if (quoted !== undefined) tokens.push(readString(prefix, quoted, language));
    else if (name !== undefined) tokens.push({ kind: "name", text: name });
    else if (regExp !== undefined) tokens.push({ kind: "name", text: "RegExp" });
    else if (mark === UNKNOWN) tokens.push({ kind: "string", text: mark });
    else if (mark !== undefined)
      tokens.push({ kind: "mark", text: /^(?:::|->|\?\.)$/.test(mark) ? "." : mark });
    if (tokens.length >= limit) break;
  }
  return tokens;
}
