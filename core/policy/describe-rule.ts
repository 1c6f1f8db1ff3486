import { findBuiltin } from "../rules";
import { listPatterns, MATCHERS, type PolicyRule } from "./schema";

export interface RuleDescription {
  title: string;
  why: string;
  instead?: string;
  isBuiltin: boolean;
}

export const ACTIVITIES = { command: "running", read: "reading", write: "changing", tool: "using" } as const;

function describeMatchers(rule: Omit<PolicyRule, "stage">): string {
  const activities = MATCHERS.filter((name) => rule[name] !== undefined).map(
    (name) => `${ACTIVITIES[name]} ${listPatterns(rule[name]).join(", ")}`,
  );
  return `This repository has a rule about ${activities.join(" and ") || "this"}.`;
}

/** A rule in words. Its own `message` and `instead` come before a built-in's. */
export function describeRule(rule: Omit<PolicyRule, "stage">): RuleDescription {
  const meta = findBuiltin(rule.id)?.meta;
  const instead = rule.instead || meta?.instead;
  return {
    title: meta?.title ?? rule.id,
    why: rule.message || (meta?.why ?? describeMatchers(rule)),
    ...(instead !== undefined && { instead }),
    isBuiltin: meta !== undefined,
  };
}
