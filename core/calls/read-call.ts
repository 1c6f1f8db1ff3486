import { EDIT_TOOLS } from "../events/schema";
import { resolvePath, type Place } from "../paths";
import {
  isAmong,
  literal,
  readLine,
  shortenUnparsed,
  type Command,
  type FileUse,
  type LineFileUse,
} from "../shell";
import type { Call } from "./call";
import { uses } from "./file-program";
import { listFileUses } from "./file-uses";
import { selectByGlob } from "./text-programs";
import { listTouches, MAX_TOUCHES } from "./touches";

type Fields = Record<string, unknown>;

/** Tools whose input we know, and so need not list the keys of. */
const KNOWN_TOOLS = `Bash PowerShell Read Grep Glob WebFetch WebSearch ${EDIT_TOOLS.join(" ")}`;

function textField(input: Fields, ...names: string[]): string | undefined {
  return names.map((name) => input[name]).find((value) => typeof value === "string");
}

function listToolUses(tool: string, input: Fields): FileUse[] {
  if (tool === "Grep") {
    const folder = literal(textField(input, "path") || ".");
    const globs = textField(input, "glob")?.split(/\s+|,(?![^{]{0,200}\})/) ?? [];
    return uses("read", [folder, ...selectByGlob([folder], globs.filter(Boolean).map(literal))]);
  }
  const path = textField(input, "file_path", "notebook_path");
  if (path === undefined) return [];
  if (tool === "Read" || tool === "NotebookRead") return uses("read", [literal(path)]);
  return EDIT_TOOLS.some((name) => name === tool) ? uses("write", [literal(path)]) : [];
}

function withFiles(call: Call, commands: Command[], files: LineFileUse[]): Call {
  const touches = listTouches(files, commands, call.place);
  const pathsOf = (access: string) => [
    ...new Set(touches.filter((touch) => touch.access === access).map(({ path }) => path)),
  ];
  const judged = files.length > MAX_TOUCHES ? "partial" : call.judged;
  return { ...call, commands, touches, reads: pathsOf("read"), writes: pathsOf("write"), judged };
}

function readBash(call: Call, source: string): Call {
  const { commands, files, isPartial, line, isCut } = readLine(source, call.place);
  const named = commands.flatMap((command) =>
    listFileUses(command, call.place).map((use) => ({ cwd: command.cwd, command, ...use })),
  );
  const judged = isPartial ? "partial" : "whole";
  return withFiles({ ...call, line, isCut, judged }, commands, [...named, ...files]);
}

function readInput(call: Call, input: Fields): Call {
  const { tool, place } = call;
  const source = textField(input, "command");
  if (tool === "Bash") return source === undefined ? { ...call, judged: "partial" } : readBash(call, source);
  if (tool === "PowerShell") {
    const line = shortenUnparsed(source ?? "");
    return { ...call, judged: "none", line, isCut: line !== (source ?? "").trim() };
  }
  const described = { ...call, inputKeys: isAmong(tool, KNOWN_TOOLS) ? [] : Object.keys(input) };
  // Monitor runs a shell command in the background, so it is judged as one.
  if (tool === "Monitor" && source !== undefined) return readBash(described, source);
  const cwd = resolvePath(place.cwd, place, place.root);
  return withFiles(
    described,
    [],
    listToolUses(tool, input).map((use) => ({ cwd, ...use })),
  );
}

export function emptyCall(tool: string, place: Place): Call {
  return {
    tool,
    place,
    line: undefined,
    commands: [],
    touches: [],
    reads: [],
    writes: [],
    judged: "whole",
    isCut: false,
    inputKeys: [],
  };
}

/** Reads a tool call once, for every rule. Never throws: what cannot be read is marked as partial. */
export function readCall(tool: string, input: unknown, place: Place): Call {
  const call = emptyCall(tool, place);
  try {
    return readInput(call, typeof input === "object" && !Array.isArray(input) ? { ...input } : {});
  } catch {
    return { ...call, judged: "partial", isCut: true };
  }
}
