import { toJsonSchema, type JsonSchema } from "@valibot/to-json-schema";
import { BUILTIN_IDS } from "../rules";
import { policySchema, ruleSchema } from "./schema";

/** By field name. They stand apart from the schema so that the recorder does not carry them twice. */
const DESCRIPTIONS: Partial<Record<string, string>> = {
  id: "A built-in rule's id, or a name of your own.",
  stage: "What happens to a call that matches.",
  except: "Commands, paths or tools that this rule lets through.",
  message: "Why, as the person and the model are told.",
  instead: "What the model should do instead.",
  server: "The Hookline server that this repository reports to.",
  version: "The published version that this file came from.",
  allow: "Native permission entries that need no prompt, such as `Bash(gh pr view *)`. Rules still apply.",
  checks: "Your own check commands, such as `./verify.sh *`, for Broken files.",
  command: "Commands, such as `npm install *`. A trailing * is any further arguments, or none.",
  read: "Paths that are read, from the repository's root, such as `private/**`.",
  write: "Paths that are changed or removed, from the repository's root, such as `src/generated/**`.",
  tool: "Tool names, such as `WebFetch` or `mcp__github__*`.",
};

function describeFields(schema: JsonSchema): JsonSchema {
  if (!schema.properties) return schema;
  const fields = Object.entries(schema.properties).map(([name, field]) => {
    const description = DESCRIPTIONS[name];
    return [name, description && typeof field === "object" ? { ...field, description } : field] as const;
  });
  return { ...schema, properties: Object.fromEntries(fields) };
}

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
      describeFields(valibotSchema === ruleSchema ? offerBuiltinIds(jsonSchema) : jsonSchema),
  });
  return { ...schema, title: "Hookline policy" };
}
