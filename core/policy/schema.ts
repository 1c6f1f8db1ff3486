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

function matcher(description: string) {
  const list = v.pipe(
    v.array(pattern),
    v.minLength(1, "must not be an empty list"),
    v.maxLength(POLICY_LIMITS.items, tooManyItems),
  );
  return v.optional(
    v.pipe(v.union([pattern, list], "must be a pattern or a list of patterns"), v.description(description)),
  );
}

const matchers = {
  command: matcher("Commands, such as `npm install *`. A trailing * is any further arguments, or none."),
  read: matcher("Paths that are read, from the repository's root, such as `private/**`."),
  write: matcher(
    "Paths that are changed or removed, from the repository's root, such as `src/generated/**`.",
  ),
  tool: matcher("Tool names, such as `WebFetch` or `mcp__github__*`."),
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
      v.description("A built-in rule's id, or a name of your own."),
    ),
    stage: v.pipe(
      v.picklist(STAGES, `must be one of ${STAGES.join(", ")}`),
      v.description("What happens to a call that matches."),
    ),
    ...matchers,
    except: v.optional(
      v.pipe(
        v.array(exceptionSchema, "must be a list"),
        v.maxLength(POLICY_LIMITS.items, tooManyItems),
        v.description("Commands, paths or tools that this rule lets through."),
      ),
    ),
    message: v.optional(v.pipe(text, v.description("Why, as the person and the model are told."))),
    instead: v.optional(v.pipe(text, v.description("What the model should do instead."))),
  },
  "must be an object",
);

export const policySchema = v.strictObject({
  $schema: v.optional(v.string("must be text")),
  format: v.literal(POLICY_FORMAT, `must be ${POLICY_FORMAT}`),
  server: v.optional(
    v.pipe(
      v.string("must be text"),
      v.regex(/^https?:\/\/\S+$/, "must be an http or https address"),
      v.description("The Hookline server that this repository reports to."),
    ),
  ),
  version: v.optional(
    v.pipe(
      v.number("must be a number"),
      v.integer("must be a whole number"),
      v.minValue(0, "must not be negative"),
      v.description("The published version that this file came from."),
    ),
  ),
  rules: v.pipe(v.array(ruleSchema), v.maxLength(POLICY_LIMITS.rules)),
  allow: v.optional(
    v.pipe(
      v.array(pattern, "must be a list"),
      v.maxLength(POLICY_LIMITS.items, tooManyItems),
      v.description(
        "Native permission entries that need no prompt, such as `Bash(gh pr view *)`. Rules still apply.",
      ),
    ),
  ),
  checks: v.optional(
    v.pipe(
      v.array(pattern, "must be a list"),
      v.maxLength(POLICY_LIMITS.items, tooManyItems),
      v.description("Your own check commands, such as `./verify.sh *`, for Broken files."),
    ),
  ),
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
