import { getServerSession, type NextAuthOptions } from "next-auth";
import { connection } from "next/server";
import { cache } from "react";
import { db, type Transaction } from "../database";
import { publicUrl } from "../http/public-url";
import { log } from "../observability/log";
import { runtime } from "../runtime";
import type { Actor } from "./actor";
import { newSecret } from "./secrets";

declare module "next-auth" {
  interface Session {
    id: string;
  }
}

const LIFETIME_SECONDS = 30 * 24 * 3600;

export const isHttps = async (): Promise<boolean> => (await publicUrl()).startsWith("https:");

/** Enough to read a session. Its cookie is a JWT that holds only the id of a row, so it can be ended. */
export async function sessionOptions(): Promise<NextAuthOptions> {
  const secure = await isHttps();
  return {
    secret: runtime().secret,
    session: { strategy: "jwt", maxAge: LIFETIME_SECONDS },
    useSecureCookies: secure,
    cookies: {
      sessionToken: {
        // Browsers share cookies between ports, and a look at the demo must not sign anyone out of the real
        // server. `__Host-` keeps a neighbouring subdomain from planting a session.
        name: `${secure ? "__Host-" : ""}hookline${runtime().isDemo ? "-demo" : ""}.session-token`,
        options: { httpOnly: true, sameSite: "lax", path: "/", secure },
      },
    },
    providers: [],
    callbacks: {
      jwt: ({ token, user }) => (user ? { sub: user.id } : token),
      session: ({ session, token }) => ({ expires: session.expires, id: token.sub ?? "" }),
    },
    logger: {
      error(code, cause) {
        // Another server's cookie on the same host is routine, and means signed out.
        if (code !== "JWT_SESSION_ERROR")
          log().error({ code, err: cause instanceof Error ? cause : cause.error }, "Sign-in failed");
      },
    },
  };
}

/** Takes the epoch that was read with the password, so that a change of password meanwhile ends this too. */
export async function startSession(client: Transaction, person: { id: number; sessionEpoch: number }) {
  const { id } = await client.browserSession.create({
    data: {
      id: newSecret(),
      personId: person.id,
      epoch: person.sessionEpoch,
      expiresAt: new Date(Date.now() + LIFETIME_SECONDS * 1000),
    },
  });
  return id;
}

export async function currentSessionId(): Promise<string | undefined> {
  // Pages must be known as dynamic before they touch the runtime, which a build does not have.
  await connection();
  return (await getServerSession(await sessionOptions()))?.id;
}

export const signedInActor = cache(async (): Promise<Actor | null> => {
  const id = await currentSessionId();
  if (!id) return null;
  const [actor] = await db().$queryRaw<Actor[]>`
    SELECT people.id, email, name, role::text FROM browser_sessions JOIN people ON people.id = person_id
    WHERE browser_sessions.id = ${id} AND epoch = session_epoch AND expires_at > now() AND removed_at IS NULL`;
  return actor ?? null;
});
