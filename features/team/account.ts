import * as v from "valibot";
import { audit } from "@/server/audit";
import {
  type Actor,
  currentSessionId,
  endSessions,
  hashPassword,
  nameSchema,
  passwordSchema,
  verifyPassword,
} from "@/server/auth";
import { db } from "@/server/database";
import { Refusal } from "@/server/errors";
import { limitFailures } from "@/server/http";
import { runtime } from "@/server/runtime";

export interface Provider {
  id: string;
  name: string;
}

export interface Account {
  hasPassword: boolean;
  providers: (Provider & { isLinked: boolean })[];
  /** Browsers that are signed in, this one included. */
  sessions: number;
}

export const renameSchema = v.object({ name: nameSchema });
export const passwordChangeSchema = v.object({ current: v.string(), password: passwordSchema });

/** What a sign-in page may know of them. */
export const listProviders = (): Provider[] => runtime().providers.map(({ id, name }) => ({ id, name }));

export async function getAccount({ id: personId }: Actor): Promise<Account> {
  const { passwordHash, sessionEpoch } = await db().person.findUniqueOrThrow({ where: { id: personId } });
  const identities = await db().identity.findMany({ where: { personId } });
  return {
    hasPassword: passwordHash !== null,
    providers: runtime().providers.map(({ id, name, url }) => ({
      id,
      name,
      isLinked: identities.some(({ issuer }) => issuer === url),
    })),
    sessions: await db().browserSession.count({
      where: { personId, epoch: sessionEpoch, expiresAt: { gt: new Date() } },
    }),
  };
}

export function rename(actor: Actor, name: string): Promise<void> {
  return db().$transaction(async (transaction) => {
    await transaction.person.update({ where: { id: actor.id }, data: { name } });
    if (name !== actor.name)
      await audit(transaction, actor, "member.renamed", { from: actor.name, to: name });
  });
}

/** Also signs them out of every other browser. */
export async function changePassword(actor: Actor, change: v.InferOutput<typeof passwordChangeSchema>) {
  const { passwordHash: old } = await db().person.findUniqueOrThrow({ where: { id: actor.id } });
  // A password of their own would outlast their account at the provider.
  if (!old) throw new Refusal(409, "You sign in through a provider, so you have no password here.");
  const wrong = new Refusal(400, "That is not your current password.");
  await limitFailures([{ key: ["password", "change", String(actor.id)], max: 10 }], async () => {
    if (!(await verifyPassword(change.current, old))) throw wrong;
  });
  const [passwordHash, sessionId] = [await hashPassword(change.password), await currentSessionId()];
  await db().$transaction(async (transaction) => {
    const { count } = await transaction.person.updateMany({
      where: { id: actor.id, passwordHash: old },
      data: { passwordHash },
    });
    if (count === 0) throw wrong;
    await endSessions(transaction, actor.id, sessionId);
    await audit(transaction, actor, "member.password-changed");
  });
}

export async function endOtherSessions(actor: Actor): Promise<void> {
  const sessionId = await currentSessionId();
  await db().$transaction(async (transaction) => {
    await endSessions(transaction, actor.id, sessionId);
    await audit(transaction, actor, "member.sessions-ended");
  });
}
