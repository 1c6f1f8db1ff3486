import NextAuth, { type NextAuthOptions } from "next-auth";
import Credentials from "next-auth/providers/credentials";
import { cookies } from "next/headers";
import { NextRequest } from "next/server";
import { db } from "../database";
import { Refusal } from "../errors";
import { publicUrl } from "../http/public-url";
import { clientAddress, countAttempt, TooManyAttempts } from "../http/rate-limit";
import { readBody } from "../http/read-json";
import { log } from "../observability/log";
import { runtime } from "../runtime";
import { signInWithPassword } from "./password-sign-in";
import { type ProviderRefusal, signInWithProvider } from "./provider-sign-in";
import { oauthProvider, type Visitor } from "./providers";
import { sessionOptions, signedInActor } from "./session";

/** What the sign-in page is told, as `?error=`. */
export type SignInError = ProviderRefusal | "TooManyAttempts" | "CredentialsSignin";

const MAX_BODY_BYTES = 16 * 1024;
/** next-auth has more, among them one that lets a stranger write to the log. */
const ACTIONS = ["csrf", "providers", "session", "signin", "callback", "signout", "error"];

/** Everything under /api/auth: next-auth, behind limits of size and rate. */
export async function answerAuth(request: NextRequest, steps: string[]): Promise<Response> {
  const [action = "", providerId] = steps;
  if (!ACTIONS.includes(action)) return Response.json({ error: "There is no such route." }, { status: 404 });
  try {
    // Each of these makes the server call the provider.
    if (runtime().providers.some(({ id }) => id === providerId))
      await countAttempt([{ key: ["provider", await clientAddress()], max: 200 }]);
    const { url, method, headers } = request;
    const body = method === "POST" ? await readBody(request, MAX_BODY_BYTES) : undefined;
    // next-auth would put a thrown error's message in the address, so it is kept here and thrown afterwards.
    let fault: unknown;
    const response: Response = await NextAuth(
      new NextRequest(url, { method, headers, body }),
      { params: Promise.resolve({ nextauth: steps }) },
      await signInOptions((error) => {
        fault = error;
        return null;
      }),
    );
    if (fault) throw fault;
    return response;
  } catch (error) {
    return answerFailure(request, error);
  }
}

async function answerFailure(request: Request, error: unknown): Promise<Response> {
  if (!(error instanceof Refusal)) log().error({ err: error }, "Sign-in failed");
  const url = `${await publicUrl()}/sign-in?error=${error instanceof TooManyAttempts ? "TooManyAttempts" : "Failed"}`;
  if (request.method !== "POST") return Response.redirect(url);
  const { status, message, headers } =
    error instanceof Refusal ? error : new Refusal(500, "Signing in failed.");
  // next-auth's client reads the outcome from `url`.
  return Response.json({ error: message, url }, { status, headers });
}

/** The user's `id` is a session's, which `sessionOptions` puts in the cookie. */
async function signInOptions(onFault: (error: unknown) => null): Promise<NextAuthOptions> {
  const options = await sessionOptions();
  const { providers } = runtime();
  return {
    ...options,
    pages: { signIn: "/sign-in", signOut: "/", error: "/sign-in" },
    providers: [
      Credentials({
        credentials: { email: {}, password: {} },
        async authorize(credentials) {
          const id = await signInWithPassword(credentials).catch(onFault);
          return id ? { id } : null;
        },
      }),
      ...providers.map(oauthProvider),
    ],
    callbacks: {
      ...options.callbacks,
      async signIn({ user, account, profile }) {
        if (account?.type === "credentials") return true;
        const provider = providers.find(({ id }) => id === account?.provider);
        if (!provider) return false;
        const admit = async () =>
          signInWithProvider({
            provider,
            visitor: profile as Visitor,
            invitationSecret: await heldInvitation(),
            signedInId: (await signedInActor())?.id,
          });
        const outcome = await admit().catch(onFault);
        if (!outcome) return false;
        if (typeof outcome === "string") return `/sign-in?error=${outcome}`;
        user.id = outcome.sessionId;
        return true;
      },
    },
    events: {
      async signOut({ token }) {
        await db().browserSession.deleteMany({ where: { id: token.sub ?? "" } });
      },
    },
  };
}

/** An invitation's page asks to be returned to, and next-auth keeps that address in a cookie meanwhile. */
async function heldInvitation(): Promise<string | undefined> {
  const back = (await cookies()).getAll().find(({ name }) => name.endsWith("next-auth.callback-url"));
  return /^\/invite\/([\w-]+)$/.exec(URL.parse(back?.value ?? "")?.pathname ?? "")?.[1];
}
