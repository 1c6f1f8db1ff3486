/** Local identity providers. Each asks for the name of an account in `accounts`, and no password. */
import { createHash, generateKeyPairSync } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import Provider from "oidc-provider";

export const CLIENT = { id: "hookline", secret: "made-up-client-secret" };

type Handler = (request: IncomingMessage, response: ServerResponse) => unknown;

/** Listens before it has a handler, since it and Hookline each need the other's address. */
async function listen() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    serve: (handler: Handler) => void server.on("request", handler),
    close: () => server.close().closeAllConnections(),
  };
}

/** Shows the form, or gives what was typed into it. */
async function askForAccount(request: IncomingMessage, response: ServerResponse) {
  if (request.method === "POST") return new URLSearchParams(await text(request)).get("account")!;
  response.setHeader("content-type", "text/html");
  response.end('<form method="post"><input name="account" aria-label="Account"></form>');
  return undefined;
}

/** The real, certified oidc-provider. It puts the email in userinfo and not in the ID token. */
export async function startOidcProvider() {
  const { url, serve, close } = await listen();
  const accounts: Record<string, object> = {};
  function register(hooklineUrl: string) {
    const provider = new Provider(url, {
      clients: [
        {
          client_id: CLIENT.id,
          client_secret: CLIENT.secret,
          redirect_uris: [`${hooklineUrl}/api/auth/callback/oidc`],
        },
      ],
      claims: { email: ["email", "email_verified"], profile: ["name"] },
      cookies: { keys: ["made-up-cookie-key"] },
      jwks: {
        keys: [generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey.export({ format: "jwk" })],
      },
      features: { devInteractions: { enabled: false } },
      pkce: { required: () => true },
      ttl: { AccessToken: 600, Grant: 600, IdToken: 600, Interaction: 600, Session: 600 },
      findAccount: (_context, sub) => ({ accountId: sub, claims: () => ({ sub, ...accounts[sub] }) }),
    });
    const answer = provider.callback();
    serve(async (request, response) => {
      if (!request.url!.startsWith("/interaction/")) return answer(request, response);
      const accountId = await askForAccount(request, response);
      if (!accountId) return;
      const grant = new provider.Grant({ accountId, clientId: CLIENT.id });
      grant.addOIDCScope("openid email profile");
      await provider.interactionFinished(request, response, {
        login: { accountId },
        consent: { grantId: await grant.save() },
      });
    });
  }
  return { url, accounts, register, close };
}

/** The four endpoints of GitHub Enterprise Server that signing in uses. A code and a token are an account's name. */
export async function startGithubStandIn() {
  const { url, serve, close } = await listen();
  const accounts: Record<string, { user: object; emails: object[] }> = {};
  const challenges = new Map<string, string | null>();
  serve(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url!, url);
    const send = (body: unknown, status = 200) =>
      response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
    if (pathname === "/login/oauth/authorize") {
      const code = await askForAccount(request, response);
      if (!code) return;
      challenges.set(code, searchParams.get("code_challenge"));
      const back = new URLSearchParams({ code, state: searchParams.get("state")! });
      response.writeHead(302, { location: `${searchParams.get("redirect_uri")}?${back.toString()}` }).end();
    } else if (pathname === "/login/oauth/access_token") {
      const form = new URLSearchParams(await text(request));
      const isRight =
        request.headers.authorization === `Basic ${btoa(`${CLIENT.id}:${CLIENT.secret}`)}` &&
        challenges.get(form.get("code")!) ===
          createHash("sha256")
            .update(form.get("code_verifier") ?? "")
            .digest("base64url");
      // GitHub answers 200 to a bad code too.
      send(
        isRight
          ? { access_token: form.get("code"), token_type: "bearer", scope: "user:email" }
          : { error: "bad_verification_code" },
      );
    } else {
      const account = accounts[request.headers.authorization?.replace("Bearer ", "") ?? ""];
      if (!account) send({ message: "Bad credentials" }, 401);
      else send({ "/api/v3/user": account.user, "/api/v3/user/emails": account.emails }[pathname]);
    }
  });
  return { url, accounts, close };
}
