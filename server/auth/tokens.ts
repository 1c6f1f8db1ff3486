import { db, prepared, type Transaction } from "../database";
import type { Token, TokenKind } from "../database/generated/client";
import { Refusal } from "../errors";
import type { Actor } from "./actor";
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

type Found = Pick<Token, "id" | "kind" | "revokedAt" | "lastUsedAt"> & { person: Actor };

export async function actorForToken(token: string): Promise<Actor> {
  const [found] = await db().$queryRaw<Found[]>(prepared`
    SELECT tokens.id, kind, revoked_at AS "revokedAt", last_used_at AS "lastUsedAt",
      json_build_object('id', people.id, 'email', email, 'name', people.name, 'role', role) AS person
    FROM tokens JOIN people ON people.id = person_id WHERE hash = ${hashSecret(token)} AND removed_at IS NULL`);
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
