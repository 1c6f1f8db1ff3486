import { type Call, callFromFacts } from "@/core/calls";
import {
  compilePolicy,
  type Engine,
  judge,
  POLICY_FORMAT,
  type PolicyRule,
  rewriteCall,
} from "@/core/policy";
import { REDACTED } from "@/core/redaction";
import { findBuiltin } from "@/core/rules";
import { compileCouldMatch, listCommandPatterns } from "./could-match";
import { findGap, type StoredCall } from "./gaps";
import { rereadCall } from "./reread-call";

export type Judgement = { result: "hit"; part: string } | { result: "miss" | "unknown" };

const compile = (rules: PolicyRule[]): Engine =>
  compilePolicy({ format: POLICY_FORMAT, rules: rules.map((rule) => ({ ...rule, stage: "log" })) });

const withoutExceptions = (rule: PolicyRule): PolicyRule => ({ ...rule, except: [] });

const rebuilt = new WeakMap<StoredCall, Call>();

function rebuild(stored: StoredCall): Call {
  let call = rebuilt.get(stored);
  if (!call) {
    // The mask's own letters must not satisfy a wildcard.
    const blank = (text: string) => text.replaceAll(REDACTED, "\uFFFD");
    const { commands, reads, writes, ...rest } = stored.facts ?? {};
    const lists = {
      commands: commands?.map((argv) => argv.map(blank)),
      reads: reads?.map(blank),
      writes: writes?.map(blank),
    };
    call = callFromFacts(stored.tool, { ...rest, ...lists });
    rebuilt.set(stored, call);
  }
  return call;
}

/** Judges stored calls by one rule, whatever its stage. */
export function compileJudge(rule: PolicyRule): (stored: StoredCall) => Judgement {
  const { except: exceptions = [] } = rule;
  const [whole, broad] = [compile([rule]), compile([withoutExceptions(rule)])];
  const excusing = compile(exceptions.map((exception) => ({ id: "exception", stage: "log", ...exception })));
  const couldMatch = compileCouldMatch(rule);
  const couldExcuse = exceptions.map(compileCouldMatch);
  const isBuiltin = findBuiltin(rule.id) !== undefined;
  const namesAbsolutePath = [rule, ...exceptions]
    .flatMap(listCommandPatterns)
    .flat()
    .some((word) => word.startsWith("/"));
  // Where the repository and the home folder were on that machine is not stored.
  const restsOnMachine = ({ facts }: StoredCall) =>
    namesAbsolutePath && facts?.commands?.flat().some((word) => findGap(word)?.start === "/");

  return (stored) => {
    const call = rebuild(stored);
    const [match] = judge(broad, call).matches;
    if (match) {
      const mayBeExcused =
        exceptions.length > 0 &&
        (judge(excusing, call).matches.length > 0 || couldExcuse.some((could) => could(stored)));
      if (!mayBeExcused) return { result: "hit", part: match.part };
    } else if (!couldMatch(stored) && !(isBuiltin && call.judged !== "whole")) return { result: "miss" };

    const original = restsOnMachine(stored) ? undefined : rereadCall(stored);
    if (!original) return { result: "unknown" };
    const [exact] = judge(whole, original).matches;
    return exact ? { result: "hit", part: exact.part } : { result: "miss" };
  };
}

/** Whether a rule's `rewrite` would have corrected a stored call. One that was not kept whole is taken as not. */
export function compileCorrection(rule: PolicyRule): (stored: StoredCall) => boolean {
  const engine = compilePolicy({ format: POLICY_FORMAT, rules: [{ ...rule, stage: "block" }] });
  return (stored) => {
    const call = rule.rewrite && stored.tool === "Bash" ? rereadCall(stored) : undefined;
    return !!call?.line && !!rewriteCall(engine, call, call.line, judge(engine, call)).rewritten;
  };
}

/** Lists the ids of the active rules that surely match a stored call. */
export function compileCoverage(rules: PolicyRule[]): (stored: StoredCall) => string[] {
  const active = rules.filter(({ stage }) => stage !== "off");
  const broad = compile(active.map(withoutExceptions));
  const excepting = new Map(
    active.filter(({ except }) => except?.length).map((rule) => [rule.id, compileJudge(rule)]),
  );
  return (stored) =>
    judge(broad, rebuild(stored))
      .matches.map(({ rule }) => rule)
      .filter((id) => (excepting.get(id)?.(stored).result ?? "hit") === "hit");
}
