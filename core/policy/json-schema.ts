import { toJsonSchema, type JsonSchema } from "@valibot/to-json-schema";
import { BUILTIN_IDS } from "../rules";
import { policySchema, ruleSchema } from "./schema";

function offerBuiltinIds(rule: JsonSchema): JsonSchema {
  const id = rule.properties?.id;
  if (typeof id !== "object") return rule;
  return { ...rule, properties: { ...rule.properties, id: { ...id, examples: [...BUILTIN_IDS] } } };
}

/** The schema that editors complete and check `policy.json` from. */
export function policyJsonSchema(): JsonSchema {
  const schema = toJsonSchema(policySchema, {
    // JSON Schema cannot state these checks. Reading the policy still makes them.
    ignoreActions: ["check"],
    overrideSchema: ({ valibotSchema, jsonSchema }) =>
      valibotSchema === ruleSchema ? offerBuiltinIds(jsonSchema) : undefined,
  });
  return { ...schema, title: "Hookline policy" };
}
