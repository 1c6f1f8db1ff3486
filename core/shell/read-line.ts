import { parse, type ParsedScript } from "unbash";
import { EVENT_LIMITS } from "../events/schema";
import { resolvePath, type Place } from "../paths";
import type { Command } from "./command";
import { mayExpand, SHELL_LIMITS, type Context, type LineFileUse, type Reader } from "./scope";
import { findFirstMistake, shortenLine, shortenUnparsed } from "./shorten-line";
import { walk } from "./walk";
import { countVisible, unknown, type Word } from "./word";

export interface LineReading {
  commands: Command[];
  /** The files of redirects and inline code. Those in a program's arguments are read from its command. */
  files: LineFileUse[];
  isPartial: boolean;
  /** The line as it may be kept. */
  line: string;
  isCut: boolean;
}

/** As much of the text as can be parsed quickly. */
function takeReadable(text: string): string {
  let [depth, cost] = [0, 0];
  for (let at = 0; at < text.length; at++) {
    const char = text[at];
    if (char === "(" || char === "{" || char === "[") depth++;
    else if (depth > 0 && (char === ")" || char === "}" || char === "]")) depth--;
    cost += depth;
    if (at === SHELL_LIMITS.line || cost > SHELL_LIMITS.nestedChars) return text.slice(0, at);
  }
  return text;
}

function walkText(script: Word, context: Context): Word {
  const { reader, parent, depth } = context;
  if (depth > SHELL_LIMITS.depth || !mayExpand(reader, script.text.length)) {
    reader.isPartial = true;
    return unknown();
  }
  const source = takeReadable(script.text);
  reader.isPartial ||= source !== script.text;
  return walk(parse(source), { ...context, visibleChars: parent?.isPrivate ? 0 : countVisible(script) });
}

function walkLine(script: ParsedScript, reader: Reader): void {
  const { place } = reader;
  walk(script, {
    reader,
    scope: {
      cwd: resolvePath(place.cwd, place, place.root),
      earlierCwds: [],
      variables: new Map(),
      exported: new Set(),
      functions: new Map(),
      exitsOnError: false,
      hasPipefail: false,
    },
    isPiped: false,
    isAside: false,
    visibleChars: findFirstMistake(script),
    depth: 0,
    passesWithLine: true,
    mayFailLine: true,
  });
  for (const runTrap of reader.deferred) runTrap();
}

/** Reads a Bash command line the way the shell would run it, without running anything. Never throws. */
export function readLine(text: string, place: Place): LineReading {
  const readable = takeReadable(text);
  const source = readable.replace(/^\uFEFF/, "").replaceAll("\r\n", "\n");
  const reader: Reader = {
    place,
    commands: [],
    files: [],
    contents: new Map(),
    deferred: [],
    calledFunctions: new Set(),
    isPartial: readable !== text,
    hasOwnExit: false,
    mayPassEarly: false,
    steps: 0,
    expandedChars: 0,
    walk,
    walkText,
  };
  let line: string;
  try {
    const script = parse(source);
    walkLine(script, reader);
    line = shortenLine(source, script, EVENT_LIMITS.command);
  } catch {
    // Nesting can outgrow the stack. What was read before that is still judged.
    reader.isPartial = true;
    line = shortenUnparsed(source);
  }
  const { commands, files, isPartial } = reader;
  for (const command of commands) {
    if (isPartial || reader.mayPassEarly) command.passesWithLine = false;
    if (isPartial || reader.hasOwnExit) command.mayFailLine = false;
  }
  return { commands, files, isPartial, line, isCut: line !== source || readable !== text };
}
