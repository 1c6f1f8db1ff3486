import * as v from "valibot";
import { type Actor, issueToken, nameSchema } from "@/server/auth";
import { db } from "@/server/database";
import { Refusal } from "@/server/errors";

export interface TokenRow {
  id: number;
  kind: "machine" | "api";
  name: string;
  person: string;
  createdAt: string;
  lastUsedAt: string | null;
}

export const newTokenSchema = v.object({
  name: nameSchema,
  kind: v.optional(v.picklist(["machine", "api"]), "api"),
});

/** An admin manages everyone's tokens, and others their own. */
const manageableBy = (actor: Actor) => ({
  revokedAt: null,
  ...(actor.role !== "admin" && { personId: actor.id }),
});

export async function listTokens(actor: Actor): Promise<TokenRow[]> {
  const tokens = await db().token.findMany({
    where: manageableBy(actor),
    orderBy: { id: "desc" },
    include: { person: { select: { name: true } } },
  });
  return tokens.map(({ id, kind, name, person, createdAt, lastUsedAt }) => ({
    id,
    kind,
    name,
    person: person.name,
    createdAt: createdAt.toISOString(),
    lastUsedAt: lastUsedAt?.toISOString() ?? null,
  }));
}

export function createToken(actor: Actor, token: v.InferOutput<typeof newTokenSchema>) {
  if (token.kind === "machine" && actor.role === "viewer")
    throw new Refusal(403, "A viewer cannot connect a machine. Ask an admin for the member role.");
  return issueToken(db(), { ...token, personId: actor.id });
}

export async function revokeToken(actor: Actor, id: number): Promise<void> {
  const { count } = await db().token.updateMany({
    where: { id, ...manageableBy(actor) },
    data: { revokedAt: new Date() },
  });
  if (count === 0) throw new Refusal(404, "You have no such token.");
}

/** For `hookline logout`. An API token may be in use elsewhere, so it is left alone. */
export async function revokeOwnMachineToken(actor: Actor): Promise<void> {
  if (actor.token?.kind === "machine") await revokeToken(actor, actor.token.id);
}
