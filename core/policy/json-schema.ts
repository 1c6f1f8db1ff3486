import { toJsonSchema, type JsonSchema } from "@valibot/to-json-schema";
import { BUILTIN_IDS } from "../rules";
import { policySchema, ruleSchema } from "./schema";

/** The schema that editors complete and check `policy.json` from. */
export function policyJsonSchema(): JsonSchema {
  const schema = toJsonSchema(policySchema, {
    // JSON Schema cannot state these checks. Reading the policy still makes them.
    ignoreActions: ["check"],
    overrideSchema: ({ valibotSchema, jsonSchema }) =>
      valibotSchema === ruleSchema.entries.id ? { ...jsonSchema, examples: [...BUILTIN_IDS] } : undefined,
  });
  return { ...schema, title: "Hookline policy" };
}
