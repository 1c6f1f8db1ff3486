export const MAX_BRACE_ALTERNATIVES = 256;

/** The first innermost `{a,b}` group, as the offsets of its braces and commas. */
function findGroup(text: string): number[] | undefined {
  const open: number[][] = [];
  for (let at = 0; at < text.length; at++) {
    const char = text[at];
    if (char === "\\") at++;
    else if (char === "{") open.push([at]);
    else if (char === ",") open.at(-1)?.push(at);
    else if (char === "}") {
      const group = open.pop();
      if (group && group.length > 1) return [...group, at];
    }
  }
  return undefined;
}

/** `a.{js,ts}` gives `a.js` and `a.ts`. Gives nothing past `MAX_BRACE_ALTERNATIVES`. */
export function expandBraces(text: string): string[] | undefined {
  const done: string[] = [];
  const pending = [text];
  for (let next = pending.pop(); next !== undefined; next = pending.pop()) {
    const marks = findGroup(next);
    if (!marks) {
      done.push(next);
      continue;
    }
    if (done.length + pending.length + marks.length - 1 > MAX_BRACE_ALTERNATIVES) return undefined;
    const before = next.slice(0, marks[0]);
    const after = next.slice((marks.at(-1) ?? 0) + 1);
    for (let index = marks.length - 1; index > 0; index--) {
      pending.push(before + next.slice((marks[index - 1] ?? 0) + 1, marks[index]) + after);
    }
  }
  return [...new Set(done)];
}
