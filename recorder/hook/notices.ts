import { accessSync, constants, mkdirSync } from "node:fs";
import { digest, type Recording } from "@/core/claude-code";
import type { Problem } from "../doctor/finding";
import { attempt, messageOf } from "../errors";
import { claimFile } from "../machine/files";
import { describeNearLogin, findDsnProblem, listLogins, parseDsn } from "../machine/logins";
import { PRIVATE_FOLDER, privatePath } from "../machine/private-folder";
import type { Project } from "../project/project";
import { readSendFailure } from "../sender/send-status";
import { pausedSince } from "../spool/pauses";
import { queueOf } from "../spool/spool-events";
import type { SessionState } from "./session-state";

const MAX_PROBLEMS_SHOWN = 5;
const REMIND_MS = 3600_000;

/** Whatever keeps events from being recorded or sent. Session start says it, and so does `doctor`. */
export function listDeliveryProblems(project: Project, dsn: string | undefined, hookline: string) {
  const { origin } = project;
  const queue = queueOf(project);
  const failure = readSendFailure(queue);
  const dsnOrigin = parseDsn(dsn)?.origin;
  const problems: [Problem, string | false | undefined][] = [
    ["folder-unwritable", findFolderProblem()],
    [
      "spool-full",
      attempt(() => queue.isFull()) && `The spool is full, so new events are dropped. Run: ${hookline} flush`,
    ],
    ["other-origin", origin && describeNearLogin(origin, listLogins(dsn), hookline)],
    ["dsn-ignored", findDsnProblem(dsn)],
    [
      "dsn-ignored",
      dsnOrigin &&
        dsnOrigin !== origin &&
        `HOOKLINE_DSN is for ${dsnOrigin}, which this repository's policy does not name, so it is not used.`,
    ],
    [
      "token-revoked",
      failure?.status === 401 && `${origin} no longer accepts this machine's token. Run: ${hookline} login`,
    ],
  ];
  return problems.filter((entry): entry is [Problem, string] => !!entry[1]);
}

export function findDeliveryProblems(project: Project, dsn: string | undefined, hookline: string): string[] {
  return listDeliveryProblems(project, dsn, hookline).map(([, sentence]) => sentence);
}

function findFolderProblem(): string | undefined {
  try {
    mkdirSync(PRIVATE_FOLDER, { recursive: true, mode: 0o700 });
    accessSync(PRIVATE_FOLDER, constants.W_OK);
    return undefined;
  } catch (error) {
    return `Rules apply, but nothing is recorded: ${messageOf(error)}. Make that folder writable, or set HOOKLINE_HOME.`;
  }
}

/** For a teammate who got Hookline by `git pull`. It is said once on each machine. */
export function inviteToLogin({ origin }: Project, dsn: string | undefined, hookline: string): string[] {
  if (!origin || listLogins(dsn).some((login) => login.origin === origin)) return [];
  if (!attempt(() => claimFile(privatePath("invited", digest(origin))))) return [];
  return [`This repository's rules apply. To report to ${origin}, run: ${hookline} login`];
}

/** At a session's first hook in a pause, and then once an hour, since a forgotten pause is a silent gap. */
export function remindOfPause(state: SessionState, findCommand: () => string): string[] {
  const since = pausedSince();
  if (since === undefined) return [];
  if (!state.isFirstMention(`paused ${since} ${Math.floor((Date.now() - since) / REMIND_MS)}`)) return [];
  return [`Recording is paused, and rules still apply. To record again, run: ${findCommand()} resume`];
}

/** What has gone wrong with the rules since the person was last told in this session. */
export function findRuleNotices(
  { problems }: Project,
  { events }: Recording,
  state: SessionState,
  findCommand: () => string,
): string[] {
  const more = problems.length > MAX_PROBLEMS_SHOWN ? [`For the rest, run: ${findCommand()} doctor`] : [];
  const unjudged = events.find(({ call }) => call?.facts?.judged === "none")?.call?.tool;
  return [
    [...problems.slice(0, MAX_PROBLEMS_SHOWN), ...more].join(" "),
    unjudged
      ? `${unjudged} commands cannot be read, so they are recorded but no command or path rule judges them.`
      : "",
  ].filter((notice) => notice !== "" && state.isFirstMention(notice));
}
