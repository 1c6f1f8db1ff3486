import type * as v from "valibot";
import { exceptionFields } from "./schema";
import { suggestSpelling } from "./suggest";

/** What is wrong with a rule or a gate. `choices` has the values of the fields that take one of a few. */
export function describeIssues(
  issues: v.BaseIssue<unknown>[],
  schema: { entries: object },
  choices: Partial<Record<string, readonly string[]>>,
): string {
  const describe = (issue: v.BaseIssue<unknown>) => {
    const keys = issue.path?.map(({ key }) => key) ?? [];
    const field = keys.map((key) => (typeof key === "number" ? `[${key}]` : `.${String(key)}`)).join("");
    const name = field ? `"${field.slice(1)}"` : "it";
    if (issue.expected === "never") {
      const fields = Object.keys((keys.length > 1 ? exceptionFields : schema).entries);
      return `${name} is not a field.${suggestSpelling(keys.at(-1), fields)}`;
    }
    if (field && issue.input === undefined) return `${name} is missing.`;
    return `${name} ${issue.message}.${suggestSpelling(issue.input, choices[field.slice(1)] ?? [])}`;
  };
  return issues.slice(0, 3).map(describe).join(" ");
}
