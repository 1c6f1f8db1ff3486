import { readFileSync } from "node:fs";
import { readCall } from "@/core/calls";
import { compilePolicy, judge, presetPolicy } from "@/core/policy";

export const place = {
  root: "/home/dev/shop",
  cwd: "/home/dev/shop",
  home: "/home/dev",
  stateDir: "/home/dev/.local/state/hookline",
};

export const bash = (command, at = place) => readCall("Bash", { command }, at);

export const strict = compilePolicy(presetPolicy("strict"));

export const matchedRules = (call, engine = strict) => judge(engine, call).matches.map(({ rule }) => rule);

export const engineOf = (...rules) =>
  compilePolicy({ format: 1, rules: rules.map((rule) => ({ id: "custom", stage: "block", ...rule })) });

export const readCases = (name) =>
  readFileSync(new URL(`../fixtures/${name}.jsonl`, import.meta.url), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

export const guardCases = readCases("guard-cases");

export const readCase = (row, at = place) =>
  typeof row === "string" ? bash(row, at) : readCall(row.tool, row.input, at);
