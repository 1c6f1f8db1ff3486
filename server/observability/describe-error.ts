import { redact } from "@/core/redaction";

const MAX_MESSAGE_CHARS = 500;
const MAX_FRAMES = 12;
const MAX_CAUSES = 3;

/** Postgres quotes the names of its own objects just as it quotes values. */
const OBJECT_NAME = /\b(relation|table|column|constraint|index|function|database) "(\w+)"/g;
const PROPERTY_NAME = /\((reading|setting) '(\w+)'\)/;
/** To the last quote, since a value may hold quotes of its own. */
const QUOTED = /(?<!\w)["'].*["']|"[^]*/s;

interface DescribedError {
  type: string;
  message: string;
  code?: string;
  stack?: string[];
  cause?: DescribedError;
}

/** What an error may say in the log. Databases and parsers quote their input, which may be a command or a secret. */
export function describeError(error: unknown, depth = 0): DescribedError {
  if (!(error instanceof Error))
    return { type: typeof error, message: typeof error === "string" ? withoutValues(error) : "" };
  const { name, message, stack = "", cause } = error;
  const frames = stack.replace(message, "").match(/(?<=^ +at ).*/gm) ?? [];
  return {
    type: name,
    message: withoutValues(message),
    ...("code" in error && { code: String(error.code) }),
    stack: frames.slice(0, MAX_FRAMES),
    ...(cause instanceof Error && depth < MAX_CAUSES && { cause: describeError(cause, depth + 1) }),
  };
}

export function withoutValues(text: string): string {
  const plain = text
    .slice(0, 20 * MAX_MESSAGE_CHARS)
    // Prisma lists a refused call's arguments, one to a line.
    .replace(/^\{$.*^\}$/ms, "{…}")
    .replace(OBJECT_NAME, "$1 $2")
    .replace(PROPERTY_NAME, "($1 $2)")
    .replace(QUOTED, "…")
    // A webhook's secret, and an invitation's, is its path.
    .replace(/(\w:\/\/)(?:[^\s/]*@)?([^\s/?]+)\S*/g, "$1$2")
    .replace(/\/invite\/\S+/g, "/invite/…")
    .replace(/\s+/g, " ");
  return redact(plain.trim().slice(0, MAX_MESSAGE_CHARS));
}
