import * as v from "valibot";
import { expandBraces } from "../paths";

export const POLICY_LIMITS = {
  /** Characters in the file. */
  text: 1_000_000,
  rules: 2000,
  gates: 100,
  /** Patterns in one matcher, and exceptions in one rule. */
  items: 500,
  /** Characters in a pattern or a message. */
  pattern: 1000,
  id: 100,
} as const;

export const id = v.pipe(
  v.string("must be text"),
  v.regex(/^[A-Za-z0-9][\w.-]*$/, "must be letters, digits, dots, dashes and underscores"),
  v.maxLength(POLICY_LIMITS.id, `must be at most ${POLICY_LIMITS.id} characters`),
);

export const text = v.pipe(
  v.string("must be text"),
  v.maxLength(POLICY_LIMITS.pattern, `must be at most ${POLICY_LIMITS.pattern} characters`),
);

export const pattern = v.pipe(
  text,
  v.regex(/\S/, "must not be empty"),
  v.check(
    (value) => value.length > POLICY_LIMITS.pattern || expandBraces(value) !== undefined,
    "has too many {a,b} alternatives",
  ),
);

export const tooManyItems = `must have at most ${POLICY_LIMITS.items} entries`;

const patternList = v.pipe(
  v.array(pattern),
  v.minLength(1, "must not be an empty list"),
  v.maxLength(POLICY_LIMITS.items, tooManyItems),
);

export const matcher = v.optional(v.union([pattern, patternList], "must be a pattern or a list of patterns"));
