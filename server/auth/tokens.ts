import { db, type Transaction } from "../database";
import type { TokenKind } from "../database/generated/enums";
import { Refusal } from "../errors";
import { type Actor, actorFields } from "./actor";
import { hashSecret, newSecret } from "./secrets";

const LAST_USED_PRECISION_MS = 60_000;

/** Returns the token itself, which cannot be read again. */
export async function issueToken(
  client: Transaction,
  data: { personId: number; kind: TokenKind; name: string },
  token = newSecret("hookline_"),
): Promise<{ id: number; token: string }> {
  const { id } = await client.token.create({ data: { ...data, hash: hashSecret(token) } });
  return { id, token };
}

export async function actorForToken(token: string): Promise<Actor> {
  const found = await db().token.findUnique({
    where: { hash: hashSecret(token), person: { removedAt: null } },
    include: { person: { select: actorFields } },
  });
  if (!found)
    throw new Refusal(
      401,
      "This server does not know that token. Run `hookline login`, or create one in Settings.",
    );
  if (found.revokedAt)
    throw new Refusal(401, "This token was revoked. Run `hookline login`, or create a new one in Settings.");
  if (Date.now() - (found.lastUsedAt?.getTime() ?? 0) > LAST_USED_PRECISION_MS) {
    await db().token.update({ where: { id: found.id }, data: { lastUsedAt: new Date() } });
  }
  return { ...found.person, token: { id: found.id, kind: found.kind } };
}
