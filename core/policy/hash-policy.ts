import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils.js";
import { listPatterns, MATCHERS, type Policy, type RuleMatchers } from "./schema";

function sortKeys(_key: string, value: unknown): unknown {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}

function asLists(matchers: RuleMatchers) {
  return Object.fromEntries(MATCHERS.map((name) => [name, listPatterns(matchers[name])]));
}

/** 16 hex digits that change only when what the policy does changes. */
export function hashPolicy(policy: Policy): string {
  const rules = policy.rules
    .toSorted((a, b) => (a.id < b.id ? -1 : 1))
    .map((rule) => ({ ...rule, ...asLists(rule), except: (rule.except ?? []).map(asLists) }));
  const { allow = [], checks = [], gates = [] } = policy;
  const switches = { summary: policy.summary || undefined, suggestions: policy.suggestions || undefined };
  const redact = policy.redact?.length ? policy.redact : undefined;
  const canonical = JSON.stringify({ rules, allow, checks, redact, gates, ...switches }, sortKeys);
  return bytesToHex(sha256(utf8ToBytes(canonical))).slice(0, 16);
}
