import { randomInt } from "node:crypto";
import * as v from "valibot";
import type { LoginPoll, LoginStart } from "@/core/protocol";
import { audit } from "@/server/audit";
import { type Actor, hashSecret, issueToken, newSecret } from "@/server/auth";
import { db } from "@/server/database";
import { Refusal } from "@/server/errors";
import { clientAddress, countAttempt, publicUrl } from "@/server/http";

const LIFETIME_SECONDS = 600;
/** Strangers can start a login, so their number is bounded. */
const MAX_WAITING = 1000;
/** No vowels, so that a code spells no word, and nothing that looks like a digit. */
const CODE_LETTERS = "BCDFGHJKLMNPQRSTVWXZ";

export const loginStartSchema = v.object({
  machine: v.pipe(v.string(), v.trim(), v.nonEmpty(), v.maxLength(255)),
});
export const loginPollSchema = v.object({ secret: v.string() });
export const loginDecisionSchema = v.object({ code: v.string(), isApproved: v.boolean() });

const unexpired = () => ({ expiresAt: { gt: new Date() } });

export async function startLogin(machine: string): Promise<LoginStart> {
  await countAttempt([{ key: ["login", await clientAddress()], max: 60 }]);
  if ((await db().login.count({ where: unexpired() })) >= MAX_WAITING) {
    throw new Refusal(
      429,
      "Too many logins are waiting. Try again in a few minutes, or use `hookline login --token`.",
    );
  }
  const half = () => Array.from({ length: 4 }, () => CODE_LETTERS[randomInt(CODE_LETTERS.length)]).join("");
  const [secret, code] = [newSecret(), `${half()}-${half()}`];
  const expiresAt = new Date(Date.now() + LIFETIME_SECONDS * 1000);
  await db().login.create({ data: { hash: hashSecret(secret), code, machine, expiresAt } });
  return {
    secret,
    code,
    url: `${await publicUrl()}/connect?code=${code}`,
    pollSeconds: 1,
    expiresInSeconds: LIFETIME_SECONDS,
  };
}

export async function findWaitingLogin(code: string) {
  if (!/^[A-Z-]+$/.test(code)) return null;
  return db().login.findUnique({
    where: { code, isApproved: null, ...unexpired() },
    select: { code: true, machine: true },
  });
}

export async function decideLogin(
  actor: Actor,
  { code, isApproved }: v.InferOutput<typeof loginDecisionSchema>,
): Promise<void> {
  const { count } = await db().login.updateMany({
    where: { code, isApproved: null, ...unexpired() },
    data: { isApproved, personId: actor.id },
  });
  if (count === 0)
    throw new Refusal(410, "This code has been used or has expired. Run `hookline login` again.");
}

/** The token is made when it is collected, so that it is never stored as it is. */
export async function pollLogin(secret: string): Promise<LoginPoll> {
  const hash = hashSecret(secret);
  const login = await db().login.findUnique({ where: { hash, ...unexpired() } });
  if (!login) return { status: "expired" };
  const { personId, isApproved, machine } = login;
  if (personId === null) return { status: "pending" };
  if (!isApproved) return { status: "denied" };
  return db().$transaction(async (transaction) => {
    if ((await transaction.login.deleteMany({ where: { hash } })).count === 0) return { status: "expired" };
    const { token } = await issueToken(transaction, { personId, kind: "machine", name: machine });
    await audit(transaction, { id: personId }, "token.created", { name: machine, kind: "machine" });
    return { status: "approved", token };
  });
}
