import { attempt, messageOf } from "../errors";
import { findDeliveryProblems } from "../hook/notices";
import { findLogin } from "../machine/logins";
import { ownCommand } from "../machine/own-command";
import { PRIVATE_FOLDER } from "../machine/private-folder";
import { identifyRepo } from "../project/identity";
import { compareWithPublished, describeStatus } from "../project/policy-status";
import type { Project } from "../project/project";
import { isResidentRunning } from "../resident/start-resident";
import { Api, hasStatus } from "../sender/api";
import { readSendFailure } from "../sender/send-status";
import { readLosses } from "../spool/counts";
import { queueOf } from "../spool/spool-events";
import { fault, type Finding, ok, warning } from "./finding";

const SERVER_TIMEOUT_MS = 5000;
const MAX_CLOCK_SKEW_MS = 5 * 60_000;

/** Whether events reach the server. */
export async function checkConnection(project: Project): Promise<Finding[]> {
  const losses = readLosses().filter(({ count }) => count > 0);
  return [
    ...findDeliveryProblems(project, process.env.HOOKLINE_DSN, ownCommand()).map((problem) =>
      fault("delivery", problem),
    ),
    ...(await checkLogin(project)),
    checkSpool(project),
    ...losses.map(({ loss, description, count }) => warning(loss, `Count of ${description}: ${count}.`)),
    ok(
      "resident",
      isResidentRunning() ? "The resident process is running." : "The next hook starts the resident process.",
    ),
  ];
}

async function checkLogin(project: Project): Promise<Finding[]> {
  const { origin } = project;
  const advice = `Run: ${ownCommand()} login`;
  if (!origin) return [warning("login", `The policy names no server, so nothing is sent. ${advice} URL`)];
  const login = findLogin(origin);
  if (!login) return [warning("login", `Not logged in to ${origin}, so nothing is sent. ${advice}`)];
  try {
    const api = new Api(login, AbortSignal.timeout(SERVER_TIMEOUT_MS));
    const { email, clockSkewMs } = await api.identify();
    const minutes = Math.round(Math.abs(clockSkewMs) / 60_000);
    const skew = warning(
      "clock",
      `This machine's clock is ${minutes} minutes off the server's. Set it right.`,
    );
    return [
      ok("login", `Logged in to ${origin}${email ? ` as ${email}` : ""}.`),
      ...(Math.abs(clockSkewMs) > MAX_CLOCK_SKEW_MS ? [skew] : []),
      ...(await checkPublished(project, api)),
    ];
  } catch (error) {
    const next = hasStatus(error, 401) ? advice : "Events wait in the spool until it answers.";
    return [fault("login", `${messageOf(error)} ${next}`)];
  }
}

async function checkPublished({ root, checkout, policy, problems }: Project, api: Api): Promise<Finding[]> {
  if (!policy || problems.length > 0) return [];
  // This is only a note, so a failure to ask is no fault.
  const published = await api.getPolicy(identifyRepo(root, checkout).key).catch(() => undefined);
  if (!published) return [];
  const status = compareWithPublished(policy, published);
  return [
    (status === "current" ? ok : warning)("version", describeStatus(status, published.version, ownCommand())),
  ];
}

function checkSpool(project: Project): Finding {
  const queue = queueOf(project);
  const state = `Events waiting in ${PRIVATE_FOLDER}: ${attempt(() => queue.countEvents()) ?? "unknown"}.`;
  const failure = readSendFailure(queue);
  return failure ? warning("spool", `${state} The last try failed. ${failure.message}`) : ok("spool", state);
}
