import { issueInvitation } from "../auth/invitations";
import { hashPassword } from "../auth/passwords";
import { issueToken } from "../auth/tokens";
import { db } from "../database";
import type { HeadlessAdmin } from "./config";

/**
 * On a server with no people, creates the admin from `headless`, or else returns the path of a one-time link
 * that does. Once anyone exists it does nothing, so a restart brings back no old password or revoked token.
 */
export function prepareFirstAdmin(headless: HeadlessAdmin | undefined): Promise<string | undefined> {
  return db().$transaction(async (transaction) => {
    await transaction.$executeRaw`LOCK TABLE people IN SHARE ROW EXCLUSIVE MODE`;
    if ((await transaction.person.count()) > 0) return undefined;
    await transaction.invitation.deleteMany();
    if (!headless) return (await issueInvitation(transaction, { role: "admin" })).path;
    const { email, password, token } = headless;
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
