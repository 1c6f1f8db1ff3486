import { UNKNOWN } from "../cut-text";
import { isAmong } from "../tables";
import type { Token } from "./tokens";

/** What an expression comes to, as far as its text says. */
export interface Value {
  /** A string or a path, with `UNKNOWN` for the rest. */
  text: string;
  /** The last name in it: `rmtree` for `shutil.rmtree`, `true` for `true`. */
  name?: string;
  /** The value that the name was looked up on. */
  owner?: Value;
  /** The call that returned it. */
  call?: CodeCall;
  /** A list's items, or the values that a loop's variable takes. */
  items?: Value[];
  /** An object's fields. */
  named?: Map<string, Value>;
  isObject?: boolean;
}

export interface CodeCall {
  name: string;
  owner?: Value;
  args: Value[];
  /** Keyword arguments, and the fields of an object among the arguments. */
  named: Map<string, Value>;
}

/** Gives the text of the calls and names that make paths, such as `os.path.join` and `process.env.HOME`. */
type Resolver = (value: Value) => string | undefined;

const CLOSERS = new Map([
  ["(", ")"],
  ["[", "]"],
  ["{", "}"],
]);
const MAX_DEPTH = 100;
const MAX_REREAD_DEPTH = 4;
const MAX_ITEMS = 200;
const MAX_TEXT = 20_000;

/**
 * Finds the function calls in Python, JavaScript and their like, with the strings that they are given.
 * It follows only variables, joins and loops over lists, and steps over all other syntax.
 */
export function listCalls(tokens: readonly Token[], resolve: Resolver): CodeCall[] {
  const calls: CodeCall[] = [];
  const variables = new Map<string, Value>();
  const aliases = new Map<string, string | undefined>();
  const reread = new Set<number>();
  let at = 0;

  const isMark = (marks: string, offset = 0) =>
    tokens[at + offset]?.kind === "mark" && isAmong(tokens[at + offset]?.text, marks);
  const resolved = (value: Value): Value => ({
    ...value,
    text: resolve(value)?.slice(0, MAX_TEXT) ?? value.text,
  });

  function call(callee: Value, args: Value[], named = new Map<string, Value>()): Value {
    for (const arg of args) for (const [key, field] of arg.named ?? []) named.set(key, field);
    const made = { name: callee.name ?? "", owner: callee.owner, args, named };
    calls.push(made);
    // `require("fs")` stands for the module's name.
    return resolved({ text: UNKNOWN, call: made, name: made.name === "require" ? args[0]?.text : undefined });
  }

  function readString({ text, isTemplate, isBackticked }: Token): Value {
    const fill = (_: string, name: string) => variables.get(name)?.text.slice(0, 1000) ?? UNKNOWN;
    const value = { text: isTemplate ? text.replace(/[$#]?\{([^{}]*)\}/g, fill) : text };
    return isBackticked ? call({ text: UNKNOWN, name: "system" }, [value]) : value;
  }

  function readPrimary(depth: number): Value | undefined {
    const token = tokens[at++];
    if (token?.kind === "string") {
      let { text } = readString(token);
      // Python joins strings that follow one another.
      for (let next = tokens[at]; next?.kind === "string"; next = tokens[++at]) text += readString(next).text;
      return { text };
    }
    if (token?.kind === "name")
      return { text: UNKNOWN, ...variables.get(token.text), name: aliases.get(token.text) ?? token.text };
    const closer = CLOSERS.get(token?.text ?? "");
    if (!closer || depth > MAX_DEPTH) return undefined;
    const { items, named } = readList(closer, depth + 1);
    return closer === ")" && items.length === 1
      ? items[0]
      : { text: UNKNOWN, items, named, isObject: closer === "}" };
  }

  function readTerm(depth: number): Value | undefined {
    let value = readPrimary(depth);
    while (value && depth <= MAX_DEPTH) {
      if (tokens[at]?.text === "\n" && isMark(".", 1)) at++;
      const next = tokens[at];
      if (isMark(".") && tokens[at + 1]?.kind === "name") {
        value = resolved({ text: UNKNOWN, name: tokens[at + 1]?.text, owner: value });
        at += 2;
      } else if (isAmong(value.name, "in of return await else and or print puts") && !isMark("(")) break;
      else if (isMark("( [")) {
        at++;
        // `paths.forEach((path) => …)` gives its parameter each of the paths.
        const parameter = tokens[isMark("(") ? at + 1 : at];
        if (value.owner?.items && parameter?.kind === "name") variables.set(parameter.text, value.owner);
        const { items, named } = readList(next?.text === "(" ? ")" : "]", depth + 1);
        value =
          next?.text === "("
            ? call(value, items, named)
            : resolved({
                text: UNKNOWN,
                name: items[0]?.text === UNKNOWN ? items[0].name : items[0]?.text,
                owner: value,
              });
      } else if (next?.kind === "string" && value.name) {
        // Ruby and Perl call without brackets, and so does a tagged template.
        at++;
        value = call(value, [readString(next)]);
      } else break;
    }
    return value;
  }

  function readExpression(depth: number): Value | undefined {
    while (tokens[at]?.kind === "name" && isAmong(tokens[at]?.text, "await new")) at++;
    let value = readTerm(depth);
    while (value && isMark("+ /")) {
      const joint = tokens[at++]?.text === "/" ? "/" : "";
      const next = readTerm(depth) ?? { text: UNKNOWN };
      const items: Value[] | undefined = value.items?.concat(next.items ?? next).slice(0, MAX_ITEMS);
      value = { text: (value.text + joint + next.text).slice(0, MAX_TEXT), items };
    }
    return value;
  }

  function readList(closer: string | undefined, depth: number) {
    const items: Value[] = [];
    const named = new Map<string, Value>();
    const start = { at, calls: calls.length };
    for (let token = tokens[at]; token; token = tokens[at]) {
      if (token.kind === "mark" && token.text === closer) break;
      const following = tokens[at + 1];
      const isLoop = token.kind === "name" && following?.kind === "name" && isAmong(following.text, "in of");
      if (isLoop || (token.kind !== "mark" && isMark(closer ? "= :" : "=", 1))) {
        const isVariable = isLoop || isMark("=", 1);
        at += 2;
        const value = readExpression(depth) ?? { text: UNKNOWN };
        named.set(token.text, value);
        if (isVariable && (isLoop || closer !== ")")) variables.set(token.text, value);
        // A comprehension names its variable after using it, so it is read again now that the variable is known.
        if (isLoop && closer && items.length > 1 && depth < MAX_REREAD_DEPTH && !reread.has(start.at)) {
          reread.add(start.at);
          at = start.at;
          calls.length = start.calls;
          items.length = 0;
        }
      } else if (token.kind === "name" && token.text === "as" && following) {
        variables.set(following.text, items.at(-1) ?? { text: UNKNOWN });
        aliases.set(following.text, items.at(-1)?.name);
        at += 2;
      } else {
        const value = readExpression(depth);
        if (value) items.push(value);
      }
    }
    at++;
    return { items, named };
  }

  readList(undefined, 0);
  return calls;
}
