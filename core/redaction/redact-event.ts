import {
  type CallFacts,
  type CallRecord,
  EVENT_LIMITS,
  type GateRun,
  type HookEvent,
  type Outcome,
  type Run,
} from "../events/schema";
import { Cleaner } from "./cleaner";
import type { FindSpans } from "./values";

/** As in `repoSchema`. */
const MAX_REPO_KEY_LENGTH = 500;

/**
 * Redacts every text of an event, then cuts it to `EVENT_LIMITS`, in that order so that no cut hides a
 * secret's shape. NULs and lone surrogates, which Postgres cannot store, become U+FFFD. `findOwn` finds what
 * the team also wants hidden. The server runs this on every event, so it copies each object once and sets only
 * the fields that are there.
 */
export function redactEvent(original: HookEvent, findOwn?: FindSpans): HookEvent {
  const event = { ...original };
  const cleaner = new Cleaner(event.call?.target ?? "", findOwn);
  event.session = cleaner.id(event.session);
  event.agent = cleaner.label(event.agent);
  event.repo = {
    key: cleaner.label(event.repo.key, MAX_REPO_KEY_LENGTH),
    name: cleaner.label(event.repo.name),
  };
  event.folder = cleaner.text(event.folder);
  event.detail &&= cleaner.label(event.detail);
  event.turn &&= cleaner.id(event.turn);
  event.subagent &&= { id: cleaner.id(event.subagent.id), type: cleaner.name(event.subagent.type) };
  event.agentVersion &&= cleaner.label(event.agentVersion);
  event.branch &&= cleaner.name(event.branch);
  event.permissionMode &&= cleaner.label(event.permissionMode);
  event.model &&= cleaner.name(event.model);
  event.call &&= redactCall({ ...event.call }, cleaner);
  event.outcome &&= redactOutcome({ ...event.outcome }, cleaner);
  event.gate &&= redactGate({ ...event.gate }, cleaner);
  event.problems &&= cleaner.texts(event.problems);
  return event;
}

function redactCall(call: CallRecord, cleaner: Cleaner): CallRecord {
  cleaner.isCut = false;
  call.target &&= cleaner.line();
  call.runs &&= redactRuns(call.runs, cleaner);
  call.facts &&= redactFacts({ ...call.facts }, cleaner);
  call.id &&= cleaner.id(call.id);
  call.tool = cleaner.name(call.tool);
  call.matches &&= cleaner.shorten(call.matches).map((original) => {
    const match = { ...original, rule: cleaner.label(original.rule) };
    match.rewrite &&= cleaner.name(match.rewrite);
    return match;
  });
  if (cleaner.isCut) call.facts = { ...call.facts, isCut: true };
  return call;
}

function redactRuns(runs: Run[], cleaner: Cleaner): Run[] {
  return cleaner.shorten(runs).map((original) => {
    const run = { ...original, family: cleaner.name(original.family) };
    run.check &&= {
      kind: run.check.kind,
      folder: cleaner.text(run.check.folder),
      selection: cleaner.texts(run.check.selection),
    };
    return run;
  });
}

function redactFacts(facts: CallFacts, cleaner: Cleaner): CallFacts {
  facts.commands &&= cleaner.shorten(facts.commands).map((words) => cleaner.command(words));
  facts.reads &&= cleaner.texts(facts.reads);
  facts.writes &&= cleaner.texts(facts.writes);
  facts.builtins &&= cleaner.shorten(facts.builtins).map((rule) => cleaner.label(rule));
  facts.inputKeys &&= cleaner.texts(facts.inputKeys, EVENT_LIMITS.name);
  return facts;
}

function redactOutcome(outcome: Outcome, cleaner: Cleaner): Outcome {
  outcome.rule &&= cleaner.label(outcome.rule);
  outcome.namedPaths &&= cleaner.texts(outcome.namedPaths);
  outcome.editedPaths &&= cleaner.texts(outcome.editedPaths);
  outcome.excerpt &&= cleaner.text(outcome.excerpt, EVENT_LIMITS.excerpt);
  outcome.errorClass &&= cleaner.name(outcome.errorClass);
  return outcome;
}

function redactGate(gate: GateRun, cleaner: Cleaner): GateRun {
  gate.namedPaths &&= cleaner.texts(gate.namedPaths);
  gate.excerpt &&= cleaner.text(gate.excerpt, EVENT_LIMITS.excerpt);
  gate.runs &&= redactRuns(gate.runs, cleaner);
  gate.path &&= cleaner.text(gate.path);
  return gate;
}
