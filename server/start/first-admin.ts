import { issueInvitation } from "../auth/invitations";
import { hashPassword } from "../auth/passwords";
import { issueToken } from "../auth/tokens";
import { db } from "../database";
import { StartError } from "../errors";
import type { Config } from "./config";

/**
 * On a server with no people, creates the admin from the settings, or else returns the path of a one-time link
 * that does. Once anyone exists it does nothing, so a restart brings back no old password or revoked token.
 */
export function prepareFirstAdmin({ email, password, token }: Config["admin"]): Promise<string | undefined> {
  return db().$transaction(async (transaction) => {
    await transaction.$executeRaw`LOCK TABLE people IN SHARE ROW EXCLUSIVE MODE`;
    if ((await transaction.person.count()) > 0) return undefined;
    await transaction.invitation.deleteMany();
    if (!email && !password && !token) return (await issueInvitation(transaction, { role: "admin" })).path;
    if (!email || !password) {
      throw new StartError(
        `To create the first admin without a browser, also set HOOKLINE_ADMIN_${email ? "PASSWORD" : "EMAIL"}.`,
      );
    }
    const admin = await transaction.person.create({
      data: {
        email,
        name: email.replace(/@.*/, ""),
        role: "admin",
        passwordHash: await hashPassword(password),
      },
    });
    if (token)
      await issueToken(transaction, { personId: admin.id, kind: "api", name: "HOOKLINE_ADMIN_TOKEN" }, token);
    return undefined;
  });
}
