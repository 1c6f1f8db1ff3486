import * as v from "valibot";

/** A whole number written in a path or query. */
export const integerText = (min: number, max: number) => {
  const message = `Expected a whole number from ${min} to ${max}`;
  return v.pipe(
    v.string(),
    v.digits(message),
    v.transform(Number),
    v.minValue(min, message),
    v.maxValue(max, message),
  );
};

export const idText = integerText(1, 2 ** 31 - 1);

export const idParams = v.object({ id: idText });

export const queryText = v.pipe(v.string(), v.maxLength(1000), v.excludes("\0", "Expected text without NUL"));

export function describeIssue(issue: v.BaseIssue<unknown>): string {
  const field = v.getDotPath(issue);
  if (field && issue.input === undefined) return `${field} is missing.`;
  return `${field ? `${field}: ` : ""}${issue.message.slice(0, 300).replace(/\.$/, "")}.`;
}
