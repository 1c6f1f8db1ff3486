import { gateSchema } from "./gate-schema";
import { ruleSchema, type Policy } from "./schema";

function formatInline(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(formatInline).join(", ")}]`;
  if (typeof value !== "object" || value === null) return JSON.stringify(value ?? null);
  const fields = Object.entries(value)
    .filter(([, field]) => field !== undefined)
    .map(([key, field]) => `${JSON.stringify(key)}: ${formatInline(field)}`);
  return fields.length === 0 ? "{}" : `{ ${fields.join(", ")} }`;
}

function formatList(items: readonly unknown[]): string {
  if (items.length === 0) return "[]";
  return `[\n${items.map((item) => `    ${formatInline(item)}`).join(",\n")}\n  ]`;
}

/** Postgres reorders the keys of stored JSON, which would show up as a change in every diff. */
function inSchemaOrder(item: object, schema: { entries: object }): object {
  const order = Object.keys(schema.entries);
  return Object.fromEntries(Object.entries(item).sort(([a], [b]) => order.indexOf(a) - order.indexOf(b)));
}

/** The text of `policy.json`, with a rule a line so that a promotion is a one-line diff. */
export function formatPolicy(policy: Policy): string {
  const { format, server, version, rules, allow, checks, redact, gates, summary, suggestions } = policy;
  const fields = {
    $schema: "./policy.schema.json",
    format,
    server,
    version,
    rules: rules.map((rule) => inSchemaOrder(rule, ruleSchema)),
    allow,
    checks,
    redact,
    gates: gates?.map((gate) => inSchemaOrder(gate, gateSchema)),
    summary,
    suggestions,
  };
  const lines = Object.entries(fields)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => `  "${key}": ${Array.isArray(value) ? formatList(value) : formatInline(value)}`);
  return `{\n${lines.join(",\n")}\n}\n`;
}
