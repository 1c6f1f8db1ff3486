import type { PolicyUpload } from "@/core/protocol";
import { attempt, messageOf } from "../errors";
import { fetchBriefing } from "../gates/briefing";
import { trustGates } from "../gates/trust";
import { findLogin, type Login, originOf } from "../machine/logins";
import { readBranch } from "../project/checkout";
import { identifyRepo } from "../project/identity";
import { rememberPolicy } from "../project/policy-store";
import type { Project } from "../project/project";
import { startResident } from "../resident/start-resident";
import { Api } from "../sender/api";
import { adoptUnconnectedEvents, queueOf } from "../spool/spool-events";
import { explainMissingLogin } from "./missing-login";
import { UsageError } from "./command";
import { printError } from "./terminal";

const UPLOAD_TIMEOUT_MS = 5000;

export function readServerUrl(url: string): string {
  const origin = originOf(url);
  if (!origin) throw new UsageError("The server's address must look like https://hookline.example.com.");
  return origin;
}

export function requireLogin({ origin }: Project): Login {
  const login = findLogin(origin);
  if (!login) throw new Error(explainMissingLogin(origin));
  return login;
}

export function describeUpload({ root, checkout, policy }: Project): PolicyUpload {
  return { repo: identifyRepo(root, checkout), branch: checkout && readBranch(checkout), policy };
}

/** Shows a repository on the dashboard before its first event, and sends whatever it has recorded so far. */
export async function connectProject(project: Project): Promise<void> {
  attempt(() => adoptUnconnectedEvents(project));
  rememberPolicy(project);
  trustGates(project);
  const login = findLogin(project.origin);
  if (!login || !project.policy) return;
  try {
    if (project.problems.length > 0)
      printError(`The policy is not uploaded until it is mended. ${project.problems.join(" ")}`);
    else await new Api(login, AbortSignal.timeout(UPLOAD_TIMEOUT_MS)).uploadPolicy(describeUpload(project));
  } catch (error) {
    printError(`${messageOf(error)} The policy will be uploaded with the first event.`);
  }
  await fetchBriefing(project);
  if (!queueOf(project).isEmpty()) startResident();
}
