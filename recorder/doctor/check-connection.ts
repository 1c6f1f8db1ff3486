import { attempt, messageOf } from "../errors";
import { findDeliveryProblems } from "../hook/notices";
import { findLogin } from "../machine/logins";
import { PRIVATE_FOLDER } from "../machine/private-folder";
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
    ...findDeliveryProblems(project, process.env.HOOKLINE_DSN).map((problem) => fault("delivery", problem)),
    ...(await checkLogin(project)),
    checkSpool(project),
    ...losses.map(({ loss, description, count }) => warning(loss, `Count of ${description}: ${count}.`)),
    ok(
      "resident",
      isResidentRunning() ? "The resident process is running." : "The next hook starts the resident process.",
    ),
  ];
}

async function checkLogin({ origin }: Project): Promise<Finding[]> {
  if (!origin)
    return [warning("login", "The policy names no server, so nothing is sent. Run: hookline login URL")];
  const login = findLogin(origin);
  if (!login)
    return [warning("login", `Not logged in to ${origin}, so nothing is sent. Run: hookline login`)];
  try {
    const { email, clockSkewMs } = await new Api(login, AbortSignal.timeout(SERVER_TIMEOUT_MS)).identify();
    const minutes = Math.round(Math.abs(clockSkewMs) / 60_000);
    const skew = warning(
      "clock",
      `This machine's clock is ${minutes} minutes off the server's. Set it right.`,
    );
    return [
      ok("login", `Logged in to ${origin}${email ? ` as ${email}` : ""}.`),
      ...(Math.abs(clockSkewMs) > MAX_CLOCK_SKEW_MS ? [skew] : []),
    ];
  } catch (error) {
    const advice = hasStatus(error, 401)
      ? "Run: hookline login"
      : "Events wait in the spool until it answers.";
    return [fault("login", `${messageOf(error)} ${advice}`)];
  }
}

function checkSpool(project: Project): Finding {
  const queue = queueOf(project);
  const state = `Events waiting in ${PRIVATE_FOLDER}: ${attempt(() => queue.countEvents()) ?? "unknown"}.`;
  const failure = readSendFailure(queue);
  return failure ? warning("spool", `${state} The last try failed. ${failure.message}`) : ok("spool", state);
}
