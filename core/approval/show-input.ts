import { type FindSpans, redact, REDACTED } from "../redaction";
import { isSecretName } from "../redaction/named-values";
import { redactArguments } from "../redaction/redact";
import { APPROVAL_LIMITS, type ShownCall } from "./protocol";

/** What a secret is made of. Anything else under a mask, such as `$(…)` or a second command, could act unseen. */
const INERT = /[\w+/=.~:@%,!#^[\]-]/g;

/** As in `TOKEN=/srv; rm -rf $TOKEN`, where the mask would hide what is deleted. */
const ASSIGNED_PATH = /=["']?(?:[/~]|\.\.?(?![\w-]))/g;

/** A tool's whole input with only its secrets masked, or undefined where it cannot be shown so. */
export function showInput(
  input: unknown,
  findOwn?: FindSpans,
): Pick<ShownCall, "fields" | "hasMasks"> | undefined {
  if (typeof input !== "object" || input === null || Array.isArray(input)) return undefined;
  try {
    const original = JSON.stringify(input);
    if (original.length > APPROVAL_LIMITS.call) return undefined;
    const masked = JSON.stringify(input, (name, value) => maskField(name, value, findOwn));
    const fields = Object.entries(JSON.parse(masked) as object).map(([name, value]: [string, unknown]) => ({
      name,
      value: typeof value === "string" ? value : JSON.stringify(value, null, 2),
    }));
    return { fields, hasMasks: masked !== original };
  } catch {
    // It is nested too deeply, or a mask would hide too much.
    return undefined;
  }
}

function maskField(name: string, value: unknown, findOwn: FindSpans | undefined): unknown {
  if (keepWhole(name, redact(name, findOwn)) !== name) throw new RangeError("A name holds a secret.");
  const isSecret = isSecretName(name);
  if (typeof value === "number" && isSecret) return REDACTED;
  if (typeof value === "string") {
    const masked = redact(value, findOwn);
    return keepWhole(value, isSecret && value && !masked.includes(REDACTED) ? REDACTED : masked);
  }
  if (!Array.isArray(value) || !value.every((word) => typeof word === "string")) return value;
  const words = isSecret ? value.map(() => REDACTED) : redactArguments(value, findOwn);
  return value.map((word, index) => keepWhole(word, words[index] ?? ""));
}

function keepWhole(text: string, masked: string): string {
  // The server stores neither a NUL nor half a surrogate pair.
  const isStorable = text.isWellFormed() && !text.includes("\0");
  const hidesPath = text.match(ASSIGNED_PATH)?.length !== masked.match(ASSIGNED_PATH)?.length;
  if (isStorable && !hidesPath && text.replace(INERT, "") === masked.replace(INERT, "")) return masked;
  throw new RangeError("It cannot be shown whole.");
}
