import { getServerSession, type NextAuthOptions } from "next-auth";
import Credentials from "next-auth/providers/credentials";
import { connection } from "next/server";
import { cache } from "react";
import * as v from "valibot";
import { db } from "../database";
import { log } from "../observability/log";
import { runtime } from "../runtime";
import { emailSchema } from "./account-fields";
import { type Actor, actorFields } from "./actor";
import { verifyPassword } from "./passwords";

declare module "next-auth" {
  interface User {
    epoch: number;
  }
  interface Session {
    personId: number;
    epoch: number;
  }
}

const credentialsSchema = v.object({ email: emailSchema, password: v.string() });

async function authorize(credentials: unknown) {
  const parsed = v.safeParse(credentialsSchema, credentials);
  if (!parsed.success) return null;
  const person = await db().person.findUnique({ where: { email: parsed.output.email, removedAt: null } });
  const isRight = await verifyPassword(parsed.output.password, person?.passwordHash);
  return person && isRight ? { id: String(person.id), epoch: person.sessionEpoch } : null;
}

export function authOptions(): NextAuthOptions {
  return {
    secret: runtime().secret,
    session: { strategy: "jwt" },
    // Browsers share cookies between ports, and a look at the demo must not sign anyone out of the real server.
    cookies: runtime().isDemo
      ? { sessionToken: { name: "hookline-demo", options: { httpOnly: true, sameSite: "lax", path: "/" } } }
      : {},
    pages: { signIn: "/sign-in", error: "/sign-in" },
    providers: [Credentials({ credentials: { email: {}, password: {} }, authorize })],
    callbacks: {
      jwt: ({ token, user }) => (user ? { sub: user.id, epoch: user.epoch } : token),
      session: ({ session, token }) => ({
        expires: session.expires,
        personId: Number(token.sub),
        epoch: Number(token.epoch),
      }),
    },
    logger: {
      error(code, cause) {
        // Browsers share cookies between ports, so another local app's cookie is routine, and means signed out.
        if (code !== "JWT_SESSION_ERROR")
          log().error({ code, err: cause instanceof Error ? cause : cause.error }, "Sign-in failed");
      },
    },
  };
}

/** A JWT cannot be revoked, so each request checks it against the person's row. */
export const signedInActor = cache(async (): Promise<Actor | null> => {
  // Pages must be known as dynamic before they touch the runtime, which a build does not have.
  await connection();
  const session = await getServerSession(authOptions());
  if (!session) return null;
  return db().person.findUnique({
    where: { id: session.personId, sessionEpoch: session.epoch, removedAt: null },
    select: actorFields,
  });
});
