import { digest } from "@/core/claude-code";
import { type HookEvent, PAUSE_SESSION_PREFIX } from "@/core/events/schema";
import { redactEvent } from "@/core/redaction";
import { attempt } from "../errors";
import { findLogin } from "../machine/logins";
import { identifyRepo } from "../project/identity";
import { findProject, type Project } from "../project/project";
import { flushQueue } from "../sender/flush";
import { listKnownCheckouts } from "../sender/known-checkouts";
import { pausedSince, readPauses, writePauses } from "../spool/pauses";
import { appendEvents, queueOf } from "../spool/spool-events";

/** What has not gone by then waits in the spool like any other event. */
const SEND_MS = 3000;

/** Pauses or resumes recording on this machine and tells its servers. Says whether that changed anything. */
export async function switchRecording(kind: "pause" | "resume"): Promise<boolean> {
  const pauses = readPauses();
  const since = pausedSince(pauses);
  if ((kind === "pause") === (since !== undefined)) return false;
  const at = Date.now();
  writePauses(
    since === undefined
      ? [...pauses, { from: at }]
      : pauses.with(-1, { from: Math.min(since, at), to: Math.max(since, at) }),
  );
  await Promise.all(findOneProjectEach().map((project) => announce(project, kind, at, since ?? at)));
  return true;
}

/** An event needs a repository, and a server may only hear of its own. */
function findOneProjectEach(): Project[] {
  const projects = [...listKnownCheckouts(), process.cwd()].flatMap(
    (root) => attempt(() => findProject(root)) ?? [],
  );
  return [...new Map(projects.map((project) => [project.origin ?? project.root, project])).values()];
}

async function announce(project: Project, kind: HookEvent["kind"], at: number, since: number): Promise<void> {
  const event = redactEvent({
    id: digest(kind, String(at), String(Math.random())),
    at,
    kind,
    session: PAUSE_SESSION_PREFIX + String(since),
    agent: "claude-code",
    repo: identifyRepo(project.checkout?.root ?? project.root, project.checkout),
    folder: "",
    policyHash: project.hash,
  });
  appendEvents(project, [event]);
  const login = findLogin(project.origin);
  if (login) await flushQueue(queueOf(project), login, AbortSignal.timeout(SEND_MS)).catch(() => {});
}
