import { forEachChild, parse, type SyntaxNode, type Word as WordNode, type WordPart } from "unbash";
import { expandBraces, MAX_BRACE_ALTERNATIVES } from "../paths";
import { isLongText } from "./cut-text";
import { copyScope, isSpent, mayExpand, NO_BEARING, SHELL_LIMITS, type Context } from "./scope";
import { applyOperation, lookUp } from "./variables";
import { joinWords, literal, unknown, withText, type Word } from "./word";

/** Ends one argument and starts the next. */
const BREAK = "break";

/** In characters: each value costs more than its text, and splitting text costs more than copying it. */
const VALUE_COST = 32;
const FIELD_COST = 8;

type Piece = Word | typeof BREAK;

/** Reads the commands inside syntax whose own value does not matter, such as arithmetic or `[[ … ]]`. */
export function walkSubstitutions(node: SyntaxNode, context: Context): void {
  if (node.type === "Script") substitute(node, context);
  else forEachChild(node, (child) => walkSubstitutions(child, context));
}

function substitute(script: SyntaxNode | undefined, context: Context): Word {
  if (!script || isSpent(context)) {
    context.reader.isPartial = true;
    return unknown();
  }
  // Escaped backticks are parsed apart, so positions inside them say nothing of what is kept.
  const isApart =
    script.type === "Script" && script.source !== undefined && context.visibleChars !== Infinity;
  const visibleChars = isApart ? 0 : context.visibleChars;
  const output = context.reader.walk(script, { ...context, visibleChars, scope: copyScope(context.scope) });
  return withText(output, output.text.trimEnd());
}

function expandParameter(part: WordPart & { type: "ParameterExpansion" }, context: Context) {
  const { operation, index } = part;
  let values = lookUp(part.parameter, context);
  if (index && index.text !== "@" && index.text !== "*") {
    const item = values?.[Number(expandText(index, context).text)];
    values = item && [item];
  }
  if (operation?.type === "Default" || operation?.type === "Remove") {
    // Trimming tries each length of each value.
    if (operation.type === "Remove") context.reader.steps += joinWords(values ?? []).text.length / 10;
    if (isSpent(context)) return undefined;
    values = applyOperation(values, operation, expandText(operation.operand, context));
  } else if (operation) {
    walkSubstitutions(operation, context);
    return undefined;
  }
  return part.prefix ? undefined : values;
}

/** The values of a variable or substitution as pieces. Unquoted, they split at white space and may glob. */
function spread(values: readonly Word[] | undefined, isQuoted: boolean, { reader }: Context): Piece[] {
  if (!values) return [unknown()];
  const chars = values.reduce((sum, { text }) => sum + text.length + VALUE_COST, 0);
  if (!mayExpand(reader, isQuoted ? chars : chars * FIELD_COST)) return [unknown(values[0]?.feeders)];
  const fields = isQuoted
    ? values
    : values.flatMap((value) =>
        value.text
          .split(/\s+/, SHELL_LIMITS.args)
          .map((text) => ({ ...value, text, isGlob: value.isGlob || /[*?]/.test(text) })),
      );
  return fields.flatMap((field, index): Piece[] => [
    ...(index > 0 ? ([BREAK] as const) : []),
    ...(isQuoted || field.text !== "" ? [field] : []),
  ]);
}

function expandPart(part: WordPart, isQuoted: boolean, context: Context): Piece[] {
  switch (part.type) {
    case "Literal":
    case "SingleQuoted":
    case "AnsiCQuoted":
      return [literal(part.value)];
    case "DoubleQuoted":
    case "LocaleString":
      return part.parts.length === 0
        ? [literal("")]
        : part.parts.flatMap((child) => expandPart(child, true, context));
    case "SimpleExpansion":
      return spread(lookUp(part.text.slice(1), context), isQuoted, context);
    case "ParameterExpansion":
      return spread(expandParameter(part, context), isQuoted, context);
    case "CommandExpansion":
      return spread([substitute(part.script, context)], isQuoted, context);
    case "ProcessSubstitution": {
      const { contents } = context.reader;
      const output = substitute(part.script, { ...context, ...NO_BEARING });
      const path = `/dev/fd/${63 + contents.size}`;
      contents.set(path, output);
      return [literal(path)];
    }
    case "ArithmeticExpansion":
      walkSubstitutions(part, context);
      return [unknown()];
    case "Glob":
    case "ExtendedGlob":
    case "BraceExpansion":
      walkSubstitutions(part, context);
      return [{ ...literal(part.text), isGlob: part.type !== "BraceExpansion" }];
  }
}

function finish(pieces: Word[], node: WordNode, context: Context): Word {
  const word = joinWords(pieces);
  const isPrivate = word.isPrivate || node.end > context.visibleChars || isLongText(node.value);
  // The shell turns `~root/x` into that user's home, which the path rules must see as outside the project.
  const text = /^~[a-z]/.test(node.text) ? word.text.replace(/^~/, "/home/") : word.text;
  return { ...word, text, written: node.value, isPrivate };
}

export function expandParts(parts: readonly WordPart[], context: Context): Word {
  const pieces = parts.flatMap((part) => expandPart(part, true, context));
  return joinWords(pieces.map((piece) => (piece === BREAK ? literal(" ") : piece)));
}

/** A word where the shell does not split: an assignment's value, a here-string. */
export function expandText(node: WordNode, context: Context): Word {
  return finish([node.parts ? expandParts(node.parts, context) : literal(node.value)], node, context);
}

/** The words that `{src,test}/x` stands for. Brace expansion comes first in the shell, and works on text. */
function listAlternatives(node: WordNode, { reader }: Context): WordNode[] | undefined {
  if (!node.parts?.some(({ type }) => type === "BraceExpansion")) return undefined;
  const alternatives = mayExpand(reader, node.text.length * MAX_BRACE_ALTERNATIVES)
    ? expandBraces(node.text)
    : undefined;
  reader.isPartial ||= !alternatives;
  if (!alternatives || alternatives.length < 2) return undefined;
  const command = parse(`: ${alternatives.join(" ")}`).commands[0]?.command;
  return command?.type === "Command" ? command.args.filter((arg) => arg.type === "Word") : undefined;
}

function expandFields(node: WordNode, context: Context): Word[] {
  if (!node.parts) return [finish([literal(node.value)], node, context)];
  const fields: Word[][] = [[]];
  for (const piece of node.parts.flatMap((part) => expandPart(part, false, context))) {
    if (piece === BREAK) fields.push([]);
    else fields.at(-1)?.push(piece);
  }
  return fields.filter((pieces) => pieces.length > 0).map((pieces) => finish(pieces, node, context));
}

/** The arguments that one word of the line becomes. */
export function expandWord(node: WordNode, context: Context): Word[] {
  const alternatives = listAlternatives(node, context);
  if (!alternatives) return expandFields(node, context);

  const isKept = node.end <= context.visibleChars && !isLongText(node.value);
  const inner = { ...context, visibleChars: isKept ? Infinity : 0 };
  const words = alternatives.flatMap((alternative) => expandFields(alternative, inner));
  return isKept ? words : words.map((word) => ({ ...word, written: node.value }));
}
