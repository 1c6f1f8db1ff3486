import { join } from "node:path";
import { detectGates } from "@/core/gates/detect-gates";
import { type Policy, withGate } from "@/core/policy";
import { attempt } from "../errors";
import { listFolder, readText } from "../machine/files";
import { ownCommand } from "../machine/own-command";
import { installPaths } from "../project/install-paths";
import { confirm, countOf, hasTerminal, print } from "./terminal";

/** Offers gates for the repository's own tools, unless the policy has a list of them. The hint is for the end of `init`. */
export async function offerGates(
  root: string,
  policy: Policy,
  isAccepted = false,
): Promise<{ policy: Policy; hint: string[] }> {
  const read = (name: string) => attempt(() => readText(join(root, name)));
  const gates = detectGates({ names: listFolder(root), read }).filter(
    (found) => !policy.gates?.some(({ id, run }) => id === found.id || run === found.run),
  );
  const lines = gates.map(({ id, on, run }) => `  ${id}, on ${on}: ${run}`);
  if (!isAccepted) {
    if (gates.length === 0 || policy.gates) return { policy, hint: [] };
    const offer = ["This repository's tools could run as gates:", ...lines];
    if (!hasTerminal())
      return {
        policy,
        hint: [...offer, `To add them, run: ${ownCommand(installPaths(root).bundle)} init --gates`],
      };
    print(...offer);
    if (!(await confirm("Add them, at warn?"))) return { policy, hint: [] };
  }
  return {
    policy: gates.reduce(withGate, policy),
    hint: [
      `Added ${countOf(gates.length, "gate")} for this repository's tools.`,
      ...(isAccepted ? lines : []),
    ],
  };
}
