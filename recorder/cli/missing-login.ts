import { describeNearLogin, findDsnProblem, listLogins } from "../machine/logins";
import { ownCommand } from "../machine/own-command";

/** Why nothing can be sent to a policy's server, and what to do about it. */
export function explainMissingLogin(origin: string | undefined): string {
  const hookline = ownCommand();
  if (!origin) return `The policy names no server. In its repository, run: ${hookline} login URL`;
  return (
    findDsnProblem(process.env.HOOKLINE_DSN) ??
    describeNearLogin(origin, listLogins(process.env.HOOKLINE_DSN), hookline) ??
    `This machine is not logged in to ${origin}. Run: ${hookline} login ${origin}`
  );
}
