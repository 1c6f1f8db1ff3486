import * as v from "valibot";
import { id, matcher, pattern, POLICY_LIMITS, text, tooManyItems } from "./fields";
import { gateSchema } from "./gate-schema";
import { rewriteSchema } from "./rewrite-schema";
import { STAGES } from "./stage";

export { POLICY_LIMITS };

export const POLICY_FORMAT = 1;

export const MATCHERS = ["command", "read", "write", "tool"] as const;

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
    id,
    stage: v.picklist(STAGES, `must be one of ${STAGES.join(", ")}`),
    ...matchers,
    except: v.optional(
      v.pipe(v.array(exceptionSchema, "must be a list"), v.maxLength(POLICY_LIMITS.items, tooManyItems)),
    ),
    message: v.optional(text),
    instead: v.optional(text),
    rewrite: v.optional(rewriteSchema),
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
  redact: v.optional(v.array(v.string())),
  gates: v.optional(v.pipe(v.array(gateSchema), v.maxLength(POLICY_LIMITS.gates))),
  summary: v.optional(v.boolean("must be true or false")),
  suggestions: v.optional(v.boolean("must be true or false")),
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
