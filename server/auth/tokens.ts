import { db, prepared, type Transaction } from "../database";
import type { Token, TokenKind } from "../database/generated/client";
import { Refusal } from "../errors";
import type { Actor } from "./actor";
import { hashSecret, newSecret } from "./secrets";

/** Returns the token itself, which cannot be read again. */
export async function issueToken(
  client: Transaction,
  data: { personId: number; kind: TokenKind; name: string },
  token = newSecret("hookline_"),
): Promise<{ id: number; token: string }> {
  const { id } = await client.token.create({ data: { ...data, hash: hashSecret(token) } });
  return { id, token };
}

type Found = Pick<Token, "id" | "kind" | "revokedAt"> & { person: Actor };

/** Notes its use too, at most once a minute and without waiting for the disk. */
export async function actorForToken(token: string): Promise<Actor> {
  const [found] = await db().$queryRaw<Found[]>(prepared`
    WITH found AS (
      SELECT tokens.id, kind, revoked_at, json_build_object('id', people.id, 'email', email, 'name', people.name, 'role', role) AS person
      FROM tokens JOIN people ON people.id = person_id WHERE hash = ${hashSecret(token)} AND removed_at IS NULL
    ), used AS (
      UPDATE tokens SET last_used_at = now() FROM found
      WHERE tokens.id = found.id AND found.revoked_at IS NULL AND coalesce(tokens.last_used_at, '-infinity') < now() - interval '1 minute'
      RETURNING set_config('synchronous_commit', 'off', true)
    )
    SELECT id, kind, revoked_at AS "revokedAt", person FROM found`);
  if (!found)
    throw new Refusal(
      401,
      "This server does not know that token. Run `hookline login`, or create one in Settings.",
    );
  if (found.revokedAt)
    throw new Refusal(401, "This token was revoked. Run `hookline login`, or create a new one in Settings.");
  return { ...found.person, token: { id: found.id, kind: found.kind } };
}
