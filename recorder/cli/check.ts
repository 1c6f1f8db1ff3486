import { type Call, readCall } from "@/core/calls";
import { correctCall, pathInput } from "@/core/claude-code";
import { listGitSteps, listRunning } from "@/core/gates";
import {
  compilePolicy,
  judge,
  type Policy,
  presetPolicy,
  type RuleMatch,
  type Stage,
  stageOfGate,
  type Verdict,
} from "@/core/policy";
import { realPath } from "../machine/files";
import { quote } from "../machine/own-command";
import { findCheckout } from "../project/checkout";
import { listNativeEntries } from "../project/native-entries";
import { placeAt } from "../project/place";
import { findProject } from "../project/project";
import { findNativeMatches, type NativeMatch } from "./check-native";
import { type Command, readArgs, UsageError } from "./command";
import { printError, report } from "./terminal";

interface Result extends Omit<Verdict, "rewritten"> {
  /** The line that runs in its place. */
  rewritten?: string;
  excused: RuleMatch[];
  native: NativeMatch[];
  /** Those that run first, if files that they are about have changed. */
  gates: { gate: string; stage: string }[];
}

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
    const root = findCheckout(cwd)?.root ?? project?.root ?? cwd;
    const place = placeAt(cwd, root, process.env.TMPDIR);
    const call = readCall(tool, pathInput(tool, subject) ?? { command: subject }, place);
    const policy = project ? (project.policy ?? { format: 1, rules: [] }) : presetPolicy("observe");
    const engine = compilePolicy(policy);
    const verdict = correctCall(
      { call, input: { command: subject }, verdict: judge(engine, call) },
      { engine, policy },
      () => listNativeEntries(root),
    );
    const result = {
      ...verdict,
      rewritten: verdict.rewritten?.command,
      excused: findExcused(policy, call, verdict),
      native: findNativeMatches(root, verdict.rewritten?.call ?? call),
      gates: listRunning(policy)
        .filter(({ on }) => listGitSteps(call).some(({ verb }) => verb === on))
        .map((gate) => ({ gate: gate.id, stage: stageOfGate(gate) })),
    };

    const { reads, writes, judged } = call;
    const commands = call.commands.map(({ argv }) => argv);
    report(values.json, { ...result, tool, commands, reads, writes, judged }, explain(call, result));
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

/** The rules that would match but for an exception. */
function findExcused(policy: Policy, call: Call, { matches }: Verdict): RuleMatch[] {
  const rules = policy.rules
    .filter(({ id, except }) => except && !matches.some(({ rule }) => rule === id))
    .map((rule) => ({ ...rule, except: [] }));
  return judge(compilePolicy({ ...policy, rules }), call).matches;
}

function describeEffect({ stage, excused, rewritten, native: [strictest] }: Result): string {
  if (strictest?.list === "deny" && stage !== "block")
    return "the policy does not block it, but a native deny entry stops it anyway";
  if (strictest && stage !== "block" && stage !== "ask")
    return "the policy lets it run, but a native ask entry makes it wait for approval anyway";
  if (rewritten !== undefined)
    return stage === "ask"
      ? "the corrected line waits for the person's approval"
      : "the corrected line runs in its place, and the person and the model are told";
  return stage === "off" && excused.length > 0 ? "an exception lets it through, so it runs" : EFFECTS[stage];
}

function explain(call: Call, result: Result): string[] {
  const { stage, matches, excused, native, rewritten } = result;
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
    ...matches.flatMap(({ rule, stage: ruleStage, part, why, instead, rewrite, whyNotRewritten }) =>
      section("Rule", [
        `${rule} (${ruleStage}) matches: ${part}`,
        why,
        ...(rewrite ? [`Corrects it: ${rewrite}`] : instead ? [`Instead: ${instead}`] : []),
        ...(whyNotRewritten ? [`It cannot correct this line: ${whyNotRewritten}.`] : []),
      ]),
    ),
    ...section("Becomes", rewritten === undefined ? [] : [rewritten]),
    ...section(
      "Excused",
      excused.map((match) => `${match.rule} (${match.stage}) has an exception for: ${match.part}`),
    ),
    ...section(
      "Native",
      native.map(({ list, entry, file }) => `${entry} is in permissions.${list} of ${file}`),
    ),
    ...section(
      "Gates",
      result.gates.map(
        (gate) =>
          `${gate.gate} (${gate.stage}) runs first${gate.stage === "block" ? ", and stops it if it fails" : ""}`,
      ),
    ),
    ...section("Verdict", [
      `${stage === "off" ? "pass" : stage}: ${describeEffect(result)}.`,
      ...DOUBTS[call.judged],
    ]),
  ];
}
