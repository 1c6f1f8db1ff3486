import { describeClockSkew } from "@/core/machine-report";
import { readCaptureEnd } from "../capture/capture-state";
import { attempt, messageOf } from "../errors";
import { listDeliveryProblems } from "../hook/notices";
import { findLogin, type Login } from "../machine/logins";
import { hasUnsavedNetworkSettings } from "../machine/network";
import { ownCommand } from "../machine/own-command";
import { PRIVATE_FOLDER } from "../machine/private-folder";
import { identifyRepo } from "../project/identity";
import { compareWithPublished, describeStatus } from "../project/policy-status";
import type { Project } from "../project/project";
import { readLatency } from "../resident/note-hook";
import { isResidentRunning } from "../resident/start-resident";
import { Api, hasStatus } from "../sender/api";
import { rememberCheckout } from "../sender/known-checkouts";
import { Reporter } from "../sender/reporter";
import { readSendFailure } from "../sender/send-status";
import { readLosses } from "../spool/counts";
import { pausedSince, readPauses } from "../spool/pauses";
import { queueOf } from "../spool/spool-events";
import { fault, type Finding, found, ok, warning } from "./finding";

const SERVER_TIMEOUT_MS = 5000;
/** The sender tries at least every 5 minutes. */
const STUCK_AFTER_MS = 10 * 60_000;

/** Whether events reach the server. */
export async function checkConnection(project: Project): Promise<Finding[]> {
  const login = findLogin(project.origin);
  const fromServer = login ? await askServer(project, login) : [adviseLogin(project)];
  const latency = readLatency();
  const captureEnd = readCaptureEnd();
  return found(
    // Only the server knows whether a token that it once refused is good now.
    ...listDeliveryProblems(project, process.env.HOOKLINE_DSN, ownCommand()).map(
      ([problem, sentence]) => problem !== "token-revoked" && fault(problem, sentence),
    ),
    ...fromServer,
    findLogin(project.origin, "") &&
      hasUnsavedNetworkSettings() &&
      warning(
        "network-unsaved",
        `This shell's proxy and CA settings differ from those that the background sender uses. To save them, run: ${ownCommand()} login`,
      ),
    checkSpool(project, login),
    ...readLosses().map(
      ({ loss, description, count }) =>
        count > 0 &&
        warning(
          "events-lost",
          `Count of ${description}: ${count}. To start again from 0, delete counts/${loss} in ${PRIVATE_FOLDER}.`,
        ),
    ),
    ok(
      "resident",
      isResidentRunning() ? "The resident process is running." : "The next hook starts the resident process.",
    ),
    latency &&
      ok(
        "latency",
        `The recorder took ${latency.medianMs} ms at the median, and ${latency.p95Ms} ms at p95. Hooks measured: ${latency.hooks}.`,
      ),
    pausedSince(readPauses()) !== undefined &&
      warning("paused", `Recording is paused, and rules still apply. Run: ${ownCommand()} resume`),
    captureEnd &&
      warning(
        "capturing",
        `Hook inputs are being saved until ${captureEnd.toLocaleString()}. To stop, run: ${ownCommand()} capture off`,
      ),
  );
}

function adviseLogin({ origin }: Project): Finding {
  const state = origin ? `Not logged in to ${origin}` : "The policy names no server";
  return warning(
    "not-logged-in",
    `${state}, so nothing is sent. Run: ${ownCommand()} login${origin ? "" : " URL"}`,
  );
}

async function askServer(project: Project, login: Login): Promise<Finding[]> {
  const api = new Api(login, AbortSignal.timeout(SERVER_TIMEOUT_MS));
  try {
    const { email, clockSkewMs } = await api.identify();
    const skew = describeClockSkew(clockSkewMs);
    const published = await checkPublished(project, api);
    // So that the dashboard learns of a fault, and of its cure, where no hook runs to tell it.
    rememberCheckout(project.root);
    await new Reporter(queueOf(project)).sendAlone(api).catch(() => {});
    return found(
      ok("login", `Logged in to ${login.origin}${email ? ` as ${email}` : ""}.`),
      skew && fault("wrong-clock", `${skew} Turn on automatic date and time.`),
      published,
    );
  } catch (error) {
    return [
      hasStatus(error, 401)
        ? fault(
            "token-revoked",
            `${login.origin} no longer accepts this machine's token. Run: ${ownCommand()} login`,
          )
        : fault("server-unreachable", `${messageOf(error)} Events wait in the spool until it answers.`),
    ];
  }
}

async function checkPublished({ root, checkout, policy, problems }: Project, api: Api) {
  if (!policy || problems.length > 0) return undefined;
  // This is only a note, so a failure to ask is no fault.
  const published = await api.getPolicy(identifyRepo(root, checkout).key).catch(() => undefined);
  if (!published) return undefined;
  const status = compareWithPublished(policy, published);
  const sentence = describeStatus(status, published.version, ownCommand());
  return status === "current" ? ok("version", sentence) : warning("policy-differs", sentence);
}

function checkSpool(project: Project, login: Login | undefined): Finding {
  const queue = queueOf(project);
  const state = `Events waiting in ${PRIVATE_FOLDER}: ${attempt(() => queue.countEvents()) ?? "unknown"}.`;
  const failure = readSendFailure(queue);
  const waitedMs = attempt(() => queue.waitedMs()) ?? 0;
  const isStuck = waitedMs > STUCK_AFTER_MS;
  if (!login || (!failure && !isStuck)) return ok("spool", state);
  const sentences = [
    state,
    isStuck && `Some have waited ${Math.round(waitedMs / 60_000)} minutes.`,
    failure && `The last try failed. ${failure.message}`,
    `Run: ${ownCommand()} flush`,
  ];
  return (isStuck ? fault : warning)("spool-stuck", sentences.filter(Boolean).join(" "));
}
