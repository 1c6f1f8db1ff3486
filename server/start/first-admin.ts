import { audit } from "../audit";
import { issueInvitation } from "../auth/invitations";
import { joinTeam, lockPeople } from "../auth/join-team";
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
    await lockPeople(transaction);
    if ((await transaction.person.count()) > 0) return undefined;
    await transaction.invitation.deleteMany();
    if (!email && !password && !token) return (await issueInvitation(transaction, { role: "admin" })).path;
    if (!email || !password) {
      throw new StartError(
        `To create the first admin without a browser, also set HOOKLINE_ADMIN_${email ? "PASSWORD" : "EMAIL"}.`,
      );
    }
    const passwordHash = await hashPassword(password);
    const admin = await joinTeam(
      transaction,
      { email, name: email.replace(/@.*/, ""), role: "admin", passwordHash, isEmailVouched: true },
      { through: "HOOKLINE_ADMIN_EMAIL" },
    );
    if (token) {
      const named = { name: "HOOKLINE_ADMIN_TOKEN", kind: "api" } as const;
      await issueToken(transaction, { ...named, personId: admin.id }, token);
      await audit(transaction, null, "token.created", named);
    }
    return undefined;
  });
}
