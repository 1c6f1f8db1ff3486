import { type Call, readCall } from "@/core/calls";
import { pathInput } from "@/core/claude-code";
import { compilePolicy, judge, presetPolicy, type Stage, type Verdict } from "@/core/policy";
import { realPath } from "../machine/files";
import { findCheckout } from "../project/checkout";
import { placeAt } from "../project/place";
import { findProject } from "../project/project";
import { type Command, readArgs, UsageError } from "./command";
import { printError, report } from "./terminal";

const EFFECTS: Record<Stage, string> = {
  off: "no rule matches, so it runs",
  log: "it runs, and the match is recorded",
  warn: "it runs, and the person and the model are told",
  ask: "it waits for the person's approval",
  block: "it does not run",
};

const DOUBTS: Record<Call["judged"], string[]> = {
  whole: [],
  partial: ["Only part of this line could be read, so the verdict is about that part."],
  none: ["This shell cannot be read, so no command or path rule judges it."],
};

export const check: Command = {
  usage: "[--json] [--tool NAME] COMMAND|PATH",
  summary: "Explain how a command is read, which rules match it, and the verdict. Runs nothing.",
  run(args) {
    const { values, words } = splitArgs(args);
    const { tool = "Bash" } = values;
    if (words.length === 0 && tool === "Bash") throw new UsageError("Give a command, in quotes.");
    const subject = words.length === 1 ? words.join("") : words.map(quote).join(" ");

    const cwd = realPath(process.cwd());
    const project = findProject(cwd);
    const notes = project?.problems ?? [
      "Hookline is not installed here, so every built-in rule is tried at log.",
    ];
    notes.forEach(printError);
    const place = placeAt(cwd, findCheckout(cwd)?.root ?? project?.root ?? cwd, process.env.TMPDIR);
    const call = readCall(tool, pathInput(tool, subject) ?? { command: subject }, place);
    const verdict = judge(project?.engine ?? compilePolicy(presetPolicy("observe")), call);

    const { reads, writes, judged } = call;
    const commands = call.commands.map(({ argv }) => argv);
    report(values.json, { ...verdict, tool, commands, reads, writes, judged }, explain(call, verdict));
  },
};

/** A command may be typed without quotes, so once it has begun, its flags are its own. */
function splitArgs(args: string[]) {
  const start = args.findIndex((arg, index) => !arg.startsWith("-") && args[index - 1] !== "--tool");
  const isQuoted = start >= 0 && (/\s/.test(args[start] ?? "") || args.includes("--tool"));
  const end = start < 0 || isQuoted ? args.length : start;
  const { values, positionals } = readArgs(
    args.slice(0, end),
    { json: { type: "boolean" }, tool: { type: "string" } },
    1,
  );
  const rest = args.slice(end);
  const hasJsonLast = rest.length > 1 && rest.at(-1) === "--json";
  return {
    values: { ...values, json: values.json || hasJsonLast },
    words: [...positionals, ...(hasJsonLast ? rest.slice(0, -1) : rest)],
  };
}

function quote(word: string): string {
  return /^[\w@%+=:,./~*-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

function explain(call: Call, { stage, matches }: Verdict): string[] {
  const section = (title: string, lines: string[]) =>
    lines.map((line, index) => `${(index === 0 ? title : "").padEnd(9)}${line}`);
  return [
    ...section(
      "Runs",
      call.commands.map(({ argv }) => argv.map(quote).join(" ")),
    ),
    ...section(
      "Reads",
      call.reads.map((path) => path || "."),
    ),
    ...section(
      "Writes",
      call.writes.map((path) => path || "."),
    ),
    ...matches.flatMap(({ rule, stage: ruleStage, part, why, instead }) =>
      section("Rule", [
        `${rule} (${ruleStage}) matches: ${part}`,
        why,
        ...(instead ? [`Instead: ${instead}`] : []),
      ]),
    ),
    ...section("Verdict", [
      `${stage === "off" ? "pass" : stage}: ${EFFECTS[stage]}.`,
      ...DOUBTS[call.judged],
    ]),
  ];
}
