import { findDrift } from "../install/native-entries";
import { ProjectSettings } from "../install/project-settings";
import { findLogin } from "../machine/logins";
import { ownCommand } from "../machine/own-command";
import { compareWithPublished, describeStatus } from "../project/policy-status";
import type { Project } from "../project/project";
import { Api } from "../sender/api";
import { describeUpload } from "./connect";
import { explainMissingLogin } from "./missing-login";
import { report } from "./terminal";

/** `pull --check`, which changes nothing. Gives the exit code. */
export async function checkPull(project: Project, asJson: boolean | undefined): Promise<number> {
  const { root, policy, problems, origin } = project;
  if (!policy || problems.length > 0) {
    report(asJson, { status: "invalid", problems }, describeMistakes(project));
    return 1;
  }
  const login = findLogin(origin);
  if (!login)
    throw new Error(`${explainMissingLogin(origin)}\nIn CI, set HOOKLINE_DSN to https://TOKEN@HOST`);
  const hookline = ownCommand();
  const published = await new Api(login).getPolicy(describeUpload(project).repo.key);
  if (!published) throw new Error(`This policy has never been published. Run: ${hookline} pull`);

  const { version } = published;
  const status = compareWithPublished(policy, published);
  const { missing, stale } = findDrift(findInstalls(root), policy);
  const drift = [...missing, ...stale];
  report(asJson, { status, version, problems: drift }, [
    `${status === "behind" ? "Warning: " : ""}${describeStatus(status, version, hookline)}`,
    ...drift,
    ...(drift.length > 0 ? [`To mend the settings, run: ${hookline} init`] : []),
  ]);
  return status === "edited" || drift.length > 0 ? 1 : 0;
}

export function describeMistakes({ problems }: Project): string[] {
  return ["The policy here has mistakes:", ...problems.map((problem) => `  ${problem}`)];
}

/** A policy with no install beside it belongs with the project's settings. */
export function findInstalls(root: string): ProjectSettings[] {
  const installs = ProjectSettings.findAll(root);
  return installs.length > 0 ? installs : [new ProjectSettings(root, "project")];
}
