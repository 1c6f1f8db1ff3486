import { audit } from "../audit";
import { db, type Transaction } from "../database";
import type { ProviderConfig } from "./access-config";
import { allowedDomains } from "./allowed-domains";
import { findInvitation } from "./invitations";
import { joinTeam, lockPeople } from "./join-team";
import type { Visitor } from "./providers";
import { startSession } from "./session";

export type ProviderRefusal =
  | "Unverified"
  | "NotAllowed"
  | "Removed"
  | "NotLinked"
  | "LinkedElsewhere"
  | "SomeoneElse";

interface Attempt {
  provider: ProviderConfig;
  visitor: Visitor;
  /** The secret of the invitation whose page they started from. */
  invitationSecret: string | undefined;
  /** Who this browser is already signed in as. */
  signedInId: number | undefined;
}

type Account = { id: number; sessionEpoch: number };

/** Finds, links or creates the account of someone whom a provider has signed in. */
export async function signInWithProvider(attempt: Attempt): Promise<{ sessionId: string } | ProviderRefusal> {
  if (attempt.visitor.emails.length === 0) return "Unverified";
  return db().$transaction(async (transaction) => {
    await lockPeople(transaction);
    const account = await findAccount(transaction, attempt);
    return typeof account === "string" ? account : { sessionId: await startSession(transaction, account) };
  });
}

async function findAccount(transaction: Transaction, attempt: Attempt): Promise<Account | ProviderRefusal> {
  const { provider, visitor, signedInId } = attempt;
  const key = { issuer: provider.url, subject: visitor.id };
  const identity = await transaction.identity.findUnique({ where: { issuer_subject: key } });
  const linked = identity && (await transaction.person.findUnique({ where: { id: identity.personId } }));
  // A browser that is signed in is linking its account, and must not end up in another.
  const isSomeoneElse = (id?: number) => signedInId !== undefined && id !== signedInId;
  if (linked && !linked.removedAt) return isSomeoneElse(linked.id) ? "SomeoneElse" : linked;

  const byEmail = await transaction.person.findMany({ where: { email: { in: visitor.emails } } });
  const inOrder = visitor.emails.flatMap((email) => byEmail.filter((person) => person.email === email));
  const present = inOrder.filter(({ removedAt }) => !removedAt);
  const person = present.find(({ id }) => id === signedInId) ?? present[0];
  if (isSomeoneElse(person?.id)) return "SomeoneElse";
  if (person) {
    // An address can pass to someone else, who must not inherit the account.
    if (await transaction.identity.findFirst({ where: { personId: person.id, issuer: key.issuer } }))
      return "LinkedElsewhere";
    // Whoever typed this address, and holds the password, may not be its owner.
    if (!person.isEmailVouched && person.id !== signedInId) return "NotLinked";
    await transaction.person.update({ where: { id: person.id }, data: { isEmailVouched: true } });
    await audit(transaction, person, "member.sign-in-linked", {
      email: person.email,
      provider: provider.name,
    });
  }
  const account = person ?? (await admit(transaction, attempt, Boolean(linked) || byEmail.length > 0));
  if (typeof account === "string") return account;
  await transaction.identity.upsert({
    where: { issuer_subject: key },
    create: { ...key, personId: account.id },
    update: { personId: account.id },
  });
  return account;
}

/** Only an invitation that names them brings a removed person back: not their domain, nor an open link. */
async function admit(
  transaction: Transaction,
  { provider, visitor: { emails, name }, invitationSecret }: Attempt,
  wasRemoved: boolean,
): Promise<Account | ProviderRefusal> {
  const named = await transaction.invitation.findFirst({
    where: { email: { in: emails }, expiresAt: { gt: new Date() } },
    orderBy: { id: "desc" },
  });
  if (wasRemoved && !named) return "Removed";
  const held = invitationSecret ? await findInvitation(invitationSecret, transaction) : null;
  const invitation = named ?? (held?.email ? null : held);
  const { domains, role } = await allowedDomains.read(transaction);
  const atDomain = emails.find((email) => domains.includes(email.replace(/.*@/, "")));
  const email = invitation ? (invitation.email ?? atDomain ?? emails[0]) : atDomain;
  if (!email) return "NotAllowed";
  return joinTeam(
    transaction,
    {
      email,
      name: name?.replaceAll("\0", "").trim().slice(0, 100).toWellFormed() || email.replace(/@.*/, ""),
      role: invitation?.role ?? role,
      passwordHash: null,
      isEmailVouched: true,
    },
    {
      through: `${invitation ? "an invitation" : "an allowed domain"}, with ${provider.name}`,
      invitationId: invitation?.id,
    },
  );
}
