/** A Bash command line, or another tool's call. The project is `/home/dev/shop`. These are data: never run them. */
export type RuleCase = string | { tool: string; input: Record<string, string> };

/** One table for a rule's tests and its docs. The docs show the first few of each list. */
export interface RuleCases {
  /** What the rule looks for, in Markdown. */
  covers: string;
  catches: RuleCase[];
  /** Calls that no built-in rule may match. */
  passes: RuleCase[];
}
