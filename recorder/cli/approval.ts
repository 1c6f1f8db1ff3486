import { APPROVAL_LIMITS } from "@/core/approval/protocol";
import { findLogin } from "../machine/logins";
import { readChoices, saveChoices } from "../notify/choices";
import { type Command, readArgs, readChoice, requireProject, UsageError } from "./command";
import { explainMissingLogin } from "./missing-login";
import { report } from "./terminal";

export const approval: Command = {
  usage: "[on|off] [--wait SECONDS] [--json]",
  summary: "Answer permission prompts from your phone. Each such call is sent whole, with secrets masked.",
  run(args) {
    const { values, positionals } = readArgs(
      args,
      { wait: { type: "string" }, json: { type: "boolean" } },
      1,
    );
    const action = positionals[0] && readChoice("The argument", positionals[0], ["on", "off"]);
    if (action === "on") turnOn(Number(values.wait ?? APPROVAL_LIMITS.defaultWaitSeconds));
    if (action === "off") saveChoices({ approval: {} });
    const servers = Object.entries(readChoices().approval).map(([server, waitSeconds]) => ({
      server,
      waitSeconds,
    }));
    const lines = servers.map(
      ({ server, waitSeconds }) =>
        `Remote approval is on. Each call that needs permission waits at ${server}/approvals for up to ${waitSeconds} s, whole but for its secrets.`,
    );
    report(values.json, { servers }, lines.length > 0 ? lines : ["Remote approval is off."]);
  },
};

function turnOn(waitSeconds: number): void {
  const { maxWaitSeconds } = APPROVAL_LIMITS;
  if (!Number.isInteger(waitSeconds) || waitSeconds < 1 || waitSeconds > maxWaitSeconds)
    throw new UsageError(`--wait must be a whole number of seconds from 1 to ${maxWaitSeconds}.`);
  const { origin } = requireProject();
  if (!origin || !findLogin(origin)) throw new Error(explainMissingLogin(origin));
  saveChoices({ approval: { ...readChoices().approval, [origin]: waitSeconds } });
}
