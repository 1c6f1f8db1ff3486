import { parse, type ParsedScript } from "unbash";
import { EVENT_LIMITS } from "../events/schema";
import { resolvePath, type Place } from "../paths";
import type { Command } from "./command";
import { samplePipelines, takeReadable } from "./long-text";
import { isSpent, mayExpand, SHELL_LIMITS, type Context, type LineFileUse, type Reader } from "./scope";
import { findFirstMistake, shortenLine, shortenUnparsed } from "./shorten-line";
import { walk } from "./walk";
import { countVisible, unknown, type Word } from "./word";

interface LineReading {
  commands: Command[];
  /** The files of redirects and inline code. Those in a program's arguments are read from its command. */
  files: LineFileUse[];
  isPartial: boolean;
  /** The line as it may be kept. */
  line: string;
  isCut: boolean;
}

const MAX_SAMPLED_SCRIPTS = 3;

/** `script` is as much of `text` as was parsed. */
function walkScript(text: string, script: ParsedScript, isWhole: boolean, outer: Context): Word {
  const context = { ...outer, progress: { end: 0 } };
  const { reader } = context;
  let output: Word | undefined;
  try {
    output = walk(script, context);
  } catch {
    // Nesting can outgrow the stack. What was read before that is still judged.
  }
  if (!output || !isWhole || isSpent(context)) {
    reader.isPartial = true;
    reader.unread.push({ text, context });
  }
  return output ?? unknown();
}

/** A huge harmless command must not hide the one after it. The outermost script comes first. */
function sampleUnread(reader: Reader): void {
  reader.steps = SHELL_LIMITS.steps - SHELL_LIMITS.sampleSteps;
  reader.expandedChars = SHELL_LIMITS.expansion / 2;
  for (const { text, context } of reader.unread.toReversed().slice(0, MAX_SAMPLED_SCRIPTS)) {
    const samples = samplePipelines(text, context.progress.end);
    // Where there is not enough work left for all, the shortest are the most for it.
    const isTooMuch = samples.join("").length > SHELL_LIMITS.sampleSteps * 4;
    for (const sample of isTooMuch ? samples.sort((a, b) => a.length - b.length) : samples) {
      if (!isSpent(context)) walk(parse(sample), { ...context, visibleChars: 0, progress: { end: 0 } });
    }
  }
}

function walkText(script: Word, context: Context): Word {
  const { reader, parent, depth } = context;
  if (depth > SHELL_LIMITS.depth || !mayExpand(reader, script.text.length)) {
    reader.isPartial = true;
    return unknown();
  }
  const source = takeReadable(script.text);
  reader.steps += source.length / 100;
  const visibleChars = parent?.isPrivate ? 0 : countVisible(script);
  return walkScript(script.text, parse(source), source === script.text, { ...context, visibleChars });
}

function startContext(reader: Reader, visibleChars: number): Context {
  const { place } = reader;
  return {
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
    visibleChars,
    progress: { end: 0 },
    depth: 0,
    passesWithLine: true,
    mayFailLine: true,
  };
}

/** Reads a Bash command line the way the shell would run it, without running anything. Never throws. */
export function readLine(text: string, place: Place): LineReading {
  const whole = text.replace(/^\uFEFF/, "").replaceAll("\r\n", "\n");
  const source = takeReadable(whole);
  const reader: Reader = {
    place,
    commands: [],
    files: [],
    contents: new Map(),
    deferred: [],
    unread: [],
    calledFunctions: new Set(),
    isPartial: false,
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
    const mistakeAt = findFirstMistake(script);
    walkScript(whole, script, source === whole, startContext(reader, mistakeAt));
    if (reader.unread.length > 0) sampleUnread(reader);
    for (const runTrap of reader.deferred) runTrap();
    line = shortenLine(source, script, mistakeAt, EVENT_LIMITS.command);
  } catch {
    reader.isPartial = true;
    line = shortenUnparsed(source);
  }
  const { commands, files, isPartial } = reader;
  for (const command of commands) {
    if (isPartial || reader.mayPassEarly) command.passesWithLine = false;
    if (isPartial || reader.hasOwnExit) command.mayFailLine = false;
  }
  return { commands, files, isPartial, line, isCut: line !== whole };
}
