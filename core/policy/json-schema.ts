import { toJsonSchema, type JsonSchema } from "@valibot/to-json-schema";
import { BUILTIN_IDS } from "../rules";
import { gateSchema } from "./gate-schema";
import { policySchema, ruleSchema } from "./schema";

/** By field name. They stand apart from the schema so that the recorder does not carry them twice. */
const DESCRIPTIONS: Partial<Record<string, string>> = {
  id: "A built-in rule's id, or a name of your own.",
  stage: "What happens to a call that matches.",
  except: "Commands, paths or tools that this rule lets through.",
  message: "Why, as the person and the model are told.",
  instead: "What the model should do instead.",
  rewrite: 'Words to replace in a matching command, such as { "--force": "--force-with-lease" }.',
  server: "The Hookline server that this repository reports to.",
  version: "The published version that this file came from.",
  allow: "Native permission entries that need no prompt, such as `Bash(gh pr view *)`. Rules still apply.",
  redact:
    "Shapes of your own secrets, such as `acme_[a-z0-9]{32}`. Never a secret itself: this file is committed.",
  checks: "Your own check commands, such as `./verify.sh *`, for Broken files.",
  command: "Commands, such as `npm install *`. A trailing * is any further arguments, or none.",
  read: "Paths that are read, from the repository's root, such as `private/**`.",
  write: "Paths that are changed or removed, from the repository's root, such as `src/generated/**`.",
  tool: "Tool names, such as `WebFetch` or `mcp__github__*`.",
  gates: "Commands that run at a step of the agent's work, in this order.",
  summary: "Sum up each turn for the person: files, checks, warnings, risks, tokens and cost.",
  suggestions: "Show the person the server's suggestions for CLAUDE.md when a turn ends.",
};

const GATE_DESCRIPTIONS: Partial<Record<string, string>> = {
  id: "A name of your own.",
  on: "When it runs.",
  files: "Run only if one of these paths changed. From the repository's root, such as `**/*.ts`.",
  cwd: "The folder to run in. Without `files`, only changes inside it count.",
  agent: "The subagent types that it is for.",
  source: "The ways of starting a session that it is for.",
  folder: "Only for sessions started in these folders.",
  user: "Only for these git user names or email addresses, such as `*@example.com`.",
  run: 'A bash command. An edit gate has the path in "$FILE".',
  prompt: "A question for a model, exported as Claude Code's own prompt hook.",
  review: "Keep the subagent's findings. Open critical ones hold the end of the turn.",
  file: "A file whose text is added to the context.",
  brief: "Tell the agent the enforced rules and the most fragile files.",
  stage: "What a failure does. The default is `warn`.",
  timeout: "Seconds. The default is 30 on edit, 10 on session-start and otherwise 300.",
  tries: "How often in a turn the agent is sent back to fix a failure. The default is 3.",
  statusMessage: "Shown while it runs.",
  message: "Advice that the model is given with a failure.",
};

function describeFields(schema: JsonSchema, descriptions: typeof DESCRIPTIONS): JsonSchema {
  if (!schema.properties) return schema;
  const fields = Object.entries(schema.properties).map(([name, field]) => {
    const description = descriptions[name];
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
      describeFields(
        valibotSchema === ruleSchema ? offerBuiltinIds(jsonSchema) : jsonSchema,
        valibotSchema === gateSchema ? GATE_DESCRIPTIONS : DESCRIPTIONS,
      ),
  });
  return { ...schema, title: "Hookline policy" };
}
