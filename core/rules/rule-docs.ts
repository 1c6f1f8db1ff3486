import { RULE_CASES } from "./all-cases";
import { BUILTINS, type BuiltinRule } from "./index";
import type { RuleCase } from "./rule-cases";

const EXAMPLES_SHOWN = 8;

const INTRODUCTION = `<!-- Generated from core/rules/*.cases.ts by \`node scripts/write-rule-docs.mjs\`. -->

# Built-in rules

A built-in rule applies once the [policy](policy.md) lists it with a stage. Every example here is also a test, run in a project at \`/home/dev/shop\`. The examples are model-labelled.

A rule catches its action wherever the line runs it: in a list, a loop or a substitution, behind a wrapper, or in inline code. Text that only mentions a command passes, and so do dry runs and \`--help\`. See [how a call is read](policy.md#how-a-call-is-read).`;

function showCases(cases: readonly RuleCase[]): string {
  const lines = cases
    .slice(0, EXAMPLES_SHOWN)
    .map((row) =>
      typeof row === "string" ? row : `# ${row.tool} tool: ${Object.values(row.input).join(" in ")}`,
    );
  return ["```sh", ...lines, "```"].join("\n");
}

function describe({ id, meta }: BuiltinRule): string[] {
  const cases = RULE_CASES[id];
  if (!cases) throw new Error(`The rule ${id} has no cases. Add them to core/rules/all-cases.ts.`);
  return [
    `## ${id}`,
    `**${meta.title}.** ${meta.why}`,
    cases.covers,
    `Instead: ${meta.instead}`,
    "Caught:",
    showCases(cases.catches),
    "Let through:",
    showCases(cases.passes),
  ];
}

/** The text of docs/rules.md. */
export function renderRuleDocs(): string {
  const contents = BUILTINS.map(({ id, meta }) => `- [\`${id}\`](#${id}): ${meta.title}`).join("\n");
  return `${[INTRODUCTION, contents, ...BUILTINS.flatMap(describe)].join("\n\n")}\n`;
}
