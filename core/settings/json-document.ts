import { getNodeValue, type JSONPath, type Node, type ParseError } from "jsonc-parser";
import { type ParseOptions, parseTree, printParseErrorCode, visit } from "jsonc-parser";

/** jsonc-parser recurses, and would overflow the stack some way past this. */
const MAX_NESTING = 500;

/**
 * A JSON text, edited so that removing what was added gives back the same bytes. jsonc-parser's own
 * `modify` reformats the lines around an edit.
 */
export class JsonDocument {
  private root: Node;
  private readonly newline: string;
  private readonly indent: string;

  /** Throws where the text does not parse, naming the line and column. */
  constructor(
    public text: string,
    private readonly options: ParseOptions = { disallowComments: true },
  ) {
    checkNesting(text);
    this.root = this.parse();
    this.newline = text.includes("\r\n") ? "\r\n" : "\n";
    this.indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  }

  get(path: JSONPath): unknown {
    const node = this.find(path);
    return node && getNodeValue(node);
  }

  sourceOf(path: JSONPath): string {
    const { offset, length } = this.require(path);
    return this.text.slice(offset, offset + length);
  }

  replaceSource(path: JSONPath, source: string): void {
    const node = this.require(path);
    this.splice(node.offset, endOf(node), source);
  }

  /** Adds an item to the list at `path`, or with a key, a property to the object there. */
  append(path: JSONPath, value: unknown, key?: string): void {
    const container = this.require(path);
    const last = container.children?.at(-1);
    const label = key === undefined ? "" : `${JSON.stringify(key)}: `;
    if (last && !this.text.slice(container.offset, last.offset).includes("\n")) {
      return this.splice(endOf(last), endOf(last), `, ${label}${JSON.stringify(value)}`);
    }
    const outer = this.lineStartOf(container);
    const inner = last ? this.lineStartOf(last) : outer + this.indent;
    const item = inner + label + JSON.stringify(value, null, this.indent).replaceAll("\n", inner);
    if (last) this.splice(endOf(last), endOf(last), `,${item}`);
    else this.splice(container.offset + 1, endOf(container) - 1, item + outer);
  }

  remove(path: JSONPath): void {
    const value = this.require(path);
    const node = value.parent?.type === "property" ? value.parent : value;
    const container = node.parent ?? this.root;
    const siblings = container.children ?? [];
    const index = siblings.indexOf(node);
    const [previous, next] = [siblings[index - 1], siblings[index + 1]];
    if (previous) this.splice(endOf(previous), endOf(node), "");
    else if (next) this.splice(node.offset, next.offset, "");
    else this.splice(container.offset + 1, endOf(container) - 1, "");
  }

  /** Of a repeated key, as a merge can leave, Claude Code reads the last. jsonc-parser's own search finds the first. */
  private find(path: JSONPath): Node | undefined {
    return path.reduce<Node | undefined>((node, step) => {
      if (node?.type === "array") return typeof step === "number" ? node.children?.[step] : undefined;
      return node?.children?.findLast(({ children }) => children?.[0]?.value === step)?.children?.[1];
    }, this.root);
  }

  private require(path: JSONPath): Node {
    const node = this.find(path);
    if (!node) throw new Error(`there is no "${path.join(".")}"`);
    return node;
  }

  /** A line break, and the indentation of the line that a node starts on. */
  private lineStartOf({ offset }: Node): string {
    const line = this.text.slice(this.text.lastIndexOf("\n", offset) + 1, offset);
    return this.newline + (/^[ \t]*/.exec(line)?.[0] ?? "");
  }

  private splice(start: number, end: number, insertion: string): void {
    this.text = this.text.slice(0, start) + insertion + this.text.slice(end);
    this.root = this.parse();
  }

  private parse(): Node {
    const errors: ParseError[] = [];
    // A space in place of the byte order mark keeps every offset right.
    const root = parseTree(this.text.replace(/^\uFEFF/, " "), errors, this.options);
    const [first] = errors;
    if (root && !first) return root;
    const lines = this.text
      .slice(0, first?.offset)
      .replace(/^\uFEFF/, "")
      .split("\n");
    const reason = first ? printParseErrorCode(first.error).replace(/\B[A-Z]/g, " $&") : "no value";
    const position = `line ${lines.length}, column ${(lines.at(-1)?.length ?? 0) + 1}`;
    throw new Error(`it is not valid JSON (${reason.toLowerCase()} at ${position})`);
  }
}

function checkNesting(text: string): void {
  let depth = 0;
  const enter = () => {
    if (++depth > MAX_NESTING) throw new Error(`it is nested over ${MAX_NESTING} levels deep`);
  };
  const leave = () => depth--;
  visit(text, { onObjectBegin: enter, onArrayBegin: enter, onObjectEnd: leave, onArrayEnd: leave });
}

function endOf({ offset, length }: Node): number {
  return offset + length;
}
