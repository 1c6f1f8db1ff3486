import { parse, printParseErrorCode, type ParseError } from "jsonc-parser";
import * as v from "valibot";
import { readTeamPatterns } from "../redaction";
import { BUILTIN_IDS, findBuiltin } from "../rules";
import { describeIssues } from "./describe-issues";
import { listImpossiblePatterns } from "./impossible-patterns";
import { readGate } from "./read-gate";
import {
  hasMatcher,
  POLICY_FORMAT,
  POLICY_LIMITS,
  policySchema,
  ruleSchema,
  type Policy,
  type PolicyRule,
} from "./schema";
import { STAGES } from "./stage";
import { suggestSpelling } from "./suggest";

export interface PolicyReading {
  /** Holds every valid rule and gate. Absent only where nothing could be read. */
  policy: Policy | undefined;
  /** A sentence or two for each mistake. */
  problems: string[];
  /** The `id` of each rule that was left out for a mistake, as it was written. */
  ignoredIds?: unknown[];
  ignoredGateIds?: unknown[];
}

/** Deeper than any policy, and shallow enough to parse, hash and print by recursion. */
const MAX_NESTING = 32;

function unreadable(...problems: string[]): PolicyReading {
  return { policy: undefined, problems };
}

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function isDeeperThan(levels: number, value: unknown): boolean {
  if (typeof value !== "object" || value === null) return false;
  return levels === 0 || Object.values(value).some((item) => isDeeperThan(levels - 1, item));
}

/** The rule, or what is wrong with it. */
export function readRule(value: unknown): PolicyRule | string {
  const result = v.safeParse(ruleSchema, value);
  if (!result.success) return describeIssues(result.issues, ruleSchema, { stage: STAGES });
  const rule = result.output;
  const [impossible] = [rule, ...(rule.except ?? [])].flatMap(listImpossiblePatterns);
  if (impossible !== undefined) return impossible;
  if (hasMatcher(rule) || findBuiltin(rule.id)) return rule;
  const suggestion = suggestSpelling(rule.id, BUILTIN_IDS);
  return `"id" names no built-in rule, and it has no "command", "read", "write" or "tool".${suggestion}`;
}

/** The valid entries of `rules` or `gates`, and the `id` of each other one. */
function readList<Item extends { id: string }>(
  list: "rules" | "gates",
  values: unknown[],
  read: (value: unknown) => Item | string,
  problems: string[],
) {
  const noun = list === "rules" ? "Rule" : "Gate";
  const items = new Map<string, Item>();
  const ignoredIds: unknown[] = [];
  for (const [index, value] of values.slice(0, POLICY_LIMITS[list]).entries()) {
    const id = isRecord(value) ? value.id : undefined;
    const name = typeof id === "string" ? JSON.stringify(id.slice(0, POLICY_LIMITS.id)) : index + 1;
    const item = read(value);
    if (typeof item === "string") {
      problems.push(`${noun} ${name} is ignored: ${item}`);
      ignoredIds.push(id);
    } else if (items.has(item.id))
      problems.push(`${noun} ${name} repeats an "id". Only the first one applies.`);
    else items.set(item.id, item);
  }
  if (values.length > POLICY_LIMITS[list]) {
    problems.push(`A policy holds at most ${POLICY_LIMITS[list]} ${list}. The rest are ignored.`);
  }
  return { valid: [...items.values()], ignoredIds };
}

/** Reads a policy from parsed JSON. A mistake costs only the rule or field that holds it. */
export function readPolicy(value: unknown): PolicyReading {
  if (!isRecord(value)) return unreadable('The policy must be an object with a "rules" list.');
  if (isDeeperThan(MAX_NESTING, value)) return unreadable("The policy is nested too deeply.");

  const { entries } = policySchema;
  const fields = Object.keys(entries);
  const problems = Object.keys(value)
    .filter((key) => !fields.includes(key))
    .map((key) => `The policy has no field ${JSON.stringify(key)}.${suggestSpelling(key, fields)}`);

  const readField = <Schema extends v.GenericSchema>(name: string, schema: Schema) => {
    const result = v.safeParse(schema, value[name]);
    if (result.success) return result.output;
    problems.push(`The policy's "${name}" is ignored: it ${result.issues[0].message}.`);
    return undefined;
  };

  if (typeof value.format === "number" && value.format > POLICY_FORMAT) {
    problems.unshift(
      `The policy is in format ${value.format}, which is newer than this Hookline reads (format ${POLICY_FORMAT}). Upgrade Hookline. Until then, only the rules that it understands apply.`,
    );
  } else if (value.format !== undefined) readField("format", entries.format);

  // With no list and a stray field, the rules are probably in that field: an empty policy would hide them.
  const listed = value.rules ?? (problems.length === 0 ? [] : undefined);
  if (!Array.isArray(listed)) return unreadable(...problems, 'The policy\'s "rules" must be a list.');

  const server = readField("server", entries.server);
  const version = readField("version", entries.version);
  const allow = readField("allow", entries.allow);
  const checks = readField("checks", entries.checks);
  const redact = readTeamPatterns(value.redact, problems);
  const summary = readField("summary", entries.summary);
  const suggestions = readField("suggestions", entries.suggestions);
  const { valid: rules, ignoredIds } = readList("rules", listed, readRule, problems);
  const listedGates = readField("gates", v.optional(v.array(v.unknown(), "must be a list")));
  const gates = listedGates && readList("gates", listedGates, readGate, problems);
  const policy: Policy = {
    format: POLICY_FORMAT,
    ...(server !== undefined && { server }),
    ...(version !== undefined && { version }),
    rules,
    ...(allow !== undefined && { allow }),
    ...(checks !== undefined && { checks }),
    ...(redact !== undefined && { redact }),
    ...(gates !== undefined && { gates: gates.valid }),
    ...(summary !== undefined && { summary }),
    ...(suggestions !== undefined && { suggestions }),
  };
  return {
    policy,
    problems,
    ...(ignoredIds.length > 0 && { ignoredIds }),
    ...(gates?.ignoredIds.length ? { ignoredGateIds: gates.ignoredIds } : {}),
  };
}

/** Reads the text of `policy.json`, which may have a BOM, CRLF, comments and trailing commas. */
export function parsePolicy(text: string): PolicyReading {
  if (text.length > POLICY_LIMITS.text) {
    return unreadable(`The policy is longer than ${POLICY_LIMITS.text} characters.`);
  }
  const source = text.replace(/^\uFEFF/, "");
  const errors: ParseError[] = [];
  let value: unknown;
  try {
    value = parse(source, errors, { allowTrailingComma: true });
  } catch {
    // The parser recurses, and throws only when it runs out of stack.
    return unreadable("The policy is nested too deeply.");
  }
  const [first] = errors;
  if (!first) return readPolicy(value);
  const lines = source.slice(0, first.offset).split("\n");
  const reason = printParseErrorCode(first.error).replace(/\B[A-Z]/g, " $&");
  const position = `line ${lines.length}, column ${(lines.at(-1)?.length ?? 0) + 1}`;
  return unreadable(`The policy is not valid JSON: ${reason.toLowerCase()} at ${position}.`);
}
