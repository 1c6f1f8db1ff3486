import * as v from "valibot";
import { audit } from "@/server/audit";
import { type Actor, ensureCiAgent, findCiAgent, issueToken, nameSchema } from "@/server/auth";
import { db } from "@/server/database";
import { Refusal } from "@/server/errors";

/** A CI token is stored as a machine's token of the CI agent. */
const KINDS = ["machine", "api", "ci"] as const;

export interface TokenRow {
  id: number;
  kind: (typeof KINDS)[number];
  name: string;
  person: string;
  createdAt: string;
  lastUsedAt: string | null;
}

export const newTokenSchema = v.object({ name: nameSchema, kind: v.optional(v.picklist(KINDS), "api") });

const withOwner = { person: { select: { name: true, email: true, isPerson: true } } } as const;

/** An admin manages everyone's tokens, and others their own. */
const manageableBy = (actor: Actor) => ({
  revokedAt: null,
  ...(actor.role !== "admin" && { personId: actor.id }),
});

export async function listTokens(actor: Actor): Promise<TokenRow[]> {
  const tokens = await db().token.findMany({
    where: manageableBy(actor),
    orderBy: { id: "desc" },
    include: withOwner,
  });
  return tokens.map(({ id, kind, name, person, createdAt, lastUsedAt }) => ({
    id,
    kind: person.isPerson ? kind : "ci",
    name,
    person: person.name,
    createdAt: createdAt.toISOString(),
    lastUsedAt: lastUsedAt?.toISOString() ?? null,
  }));
}

export function createToken(actor: Actor, { name, kind }: v.InferOutput<typeof newTokenSchema>) {
  if (kind === "machine" && actor.role === "viewer")
    throw new Refusal(403, "A viewer cannot connect a machine. Ask an admin for the member role.");
  if (kind === "ci" && actor.role !== "admin")
    throw new Refusal(403, "A CI token belongs to no person, so only an admin can create one.");
  return db().$transaction(async (transaction) => {
    const owner = kind === "ci" ? await ensureCiAgent(transaction) : actor;
    await audit(transaction, actor, "token.created", { name, kind });
    return issueToken(transaction, { name, kind: kind === "api" ? "api" : "machine", personId: owner.id });
  });
}

export function revokeToken(actor: Actor, id: number): Promise<void> {
  return db().$transaction(async (transaction) => {
    const [revoked] = await transaction.token.updateManyAndReturn({
      where: { id, ...manageableBy(actor) },
      data: { revokedAt: new Date() },
      include: withOwner,
    });
    if (!revoked) throw new Refusal(404, "You have no such token.");
    const { name, kind, person } = revoked;
    const detail = person.isPerson ? { name, kind, owner: person.email } : { name, kind: "ci" };
    await audit(transaction, actor, "token.revoked", detail);
  });
}

/** For `hookline logout`. An API or CI token may be in use elsewhere, so it is left alone. */
export async function revokeOwnMachineToken(actor: Actor): Promise<void> {
  if (actor.token?.kind === "machine" && actor.id !== (await findCiAgent())?.id)
    await revokeToken(actor, actor.token.id);
}
