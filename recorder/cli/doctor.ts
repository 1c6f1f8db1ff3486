import { checkConnection } from "../doctor/check-connection";
import { checkInstall } from "../doctor/check-install";
import { fault, type Finding } from "../doctor/finding";
import { findCheckout } from "../project/checkout";
import { installPaths } from "../project/install-paths";
import { statOf } from "../machine/files";
import { findProject, openProject } from "../project/project";
import { type Command, explainMissingInstall, readArgs } from "./command";
import { report } from "./terminal";

export const doctor: Command = {
  usage: "[--json]",
  summary: "Check the install, the team's hooks, the login and the spool. Exits non-zero on a fault.",
  async run(args) {
    const { values } = readArgs(args, { json: { type: "boolean" } });
    const findings = await examine();
    const isHealthy = findings.every(({ status }) => status !== "fault");
    const lines = findings.map(({ status, message }) => `${status.padEnd(9)}${message}`);
    report(values.json, { ok: isHealthy, findings }, lines);
    return isHealthy ? 0 : 1;
  },
};

async function examine(): Promise<Finding[]> {
  const root = findCheckout(process.cwd())?.root;
  const project =
    findProject(process.cwd()) ?? (root && statOf(installPaths(root).folder) && openProject(root));
  if (!project) return [fault("not-installed", explainMissingInstall())];
  return [...checkInstall(project), ...(await checkConnection(project))];
}
