import * as v from "valibot";
import { expandBraces } from "../paths";
import { STAGES } from "./stage";

export const POLICY_FORMAT = 1;

export const POLICY_LIMITS = {
  /** Characters in the file. */
  text: 1_000_000,
  rules: 2000,
  /** Patterns in one matcher, and exceptions in one rule. */
  items: 500,
  /** Characters in a pattern or a message. */
  pattern: 1000,
  id: 100,
} as const;

export const MATCHERS = ["command", "read", "write", "tool"] as const;

const text = v.pipe(
  v.string("must be text"),
  v.maxLength(POLICY_LIMITS.pattern, `must be at most ${POLICY_LIMITS.pattern} characters`),
);

const pattern = v.pipe(
  text,
  v.regex(/\S/, "must not be empty"),
  v.check(
    (value) => value.length > POLICY_LIMITS.pattern || expandBraces(value) !== undefined,
    "has too many {a,b} alternatives",
  ),
);

const tooManyItems = `must have at most ${POLICY_LIMITS.items} entries`;

const patternList = v.pipe(
  v.array(pattern),
  v.minLength(1, "must not be an empty list"),
  v.maxLength(POLICY_LIMITS.items, tooManyItems),
);

const matcher = v.optional(v.union([pattern, patternList], "must be a pattern or a list of patterns"));

const entryList = v.optional(
  v.pipe(v.array(pattern, "must be a list"), v.maxLength(POLICY_LIMITS.items, tooManyItems)),
);

const matchers = {
  command: matcher,
  read: matcher,
  write: matcher,
  tool: matcher,
};

export const exceptionFields = v.strictObject(matchers, "must be an object");

const exceptionSchema = v.pipe(
  exceptionFields,
  v.check((exception) => hasMatcher(exception), "needs one of command, read, write or tool"),
);

export const ruleSchema = v.strictObject(
  {
    id: v.pipe(
      v.string("must be text"),
      v.regex(/^[A-Za-z0-9][\w.-]*$/, "must be letters, digits, dots, dashes and underscores"),
      v.maxLength(POLICY_LIMITS.id, `must be at most ${POLICY_LIMITS.id} characters`),
    ),
    stage: v.picklist(STAGES, `must be one of ${STAGES.join(", ")}`),
    ...matchers,
    except: v.optional(
      v.pipe(v.array(exceptionSchema, "must be a list"), v.maxLength(POLICY_LIMITS.items, tooManyItems)),
    ),
    message: v.optional(text),
    instead: v.optional(text),
  },
  "must be an object",
);

export const policySchema = v.strictObject({
  $schema: v.optional(v.string("must be text")),
  format: v.literal(POLICY_FORMAT, `must be ${POLICY_FORMAT}`),
  server: v.optional(
    v.pipe(v.string("must be text"), v.regex(/^https?:\/\/\S+$/, "must be an http or https address")),
  ),
  version: v.optional(
    v.pipe(
      v.number("must be a number"),
      v.integer("must be a whole number"),
      v.minValue(0, "must not be negative"),
    ),
  ),
  rules: v.pipe(v.array(ruleSchema), v.maxLength(POLICY_LIMITS.rules)),
  allow: entryList,
  checks: entryList,
  gates: v.optional(v.array(v.unknown(), "must be a list")),
});

export type Policy = v.InferOutput<typeof policySchema>;
export type PolicyRule = v.InferOutput<typeof ruleSchema>;
export type RuleMatchers = v.InferOutput<typeof exceptionFields>;

export function hasMatcher(matching: RuleMatchers): boolean {
  return MATCHERS.some((name) => matching[name] !== undefined);
}

export function listPatterns(patterns: string | string[] | undefined): string[] {
  return typeof patterns === "string" ? [patterns] : (patterns ?? []);
}
