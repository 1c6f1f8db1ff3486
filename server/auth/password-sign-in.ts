import { createHmac } from "node:crypto";
import { cookies } from "next/headers";
import * as v from "valibot";
import { db } from "../database";
import { clientAddress, type Limit, limitFailures } from "../http/rate-limit";
import { runtime } from "../runtime";
import { emailSchema } from "./account-fields";
import { verifyPassword } from "./passwords";
import { hashSecret, newSecret } from "./secrets";
import { isHttps, startSession } from "./session";

const credentialsSchema = v.object({ email: emailSchema, password: v.string() });

const BROWSER_COOKIE = "hookline.browser";

function browserProof(email: string, browserId: string): string {
  const signature = createHmac("sha256", runtime().secret).update(`browser ${email} ${browserId}`);
  return `${browserId}.${signature.digest("base64url")}`;
}

/** A browser that has signed in to this account before has a limit of its own, which no stranger can use up. */
async function limitsFor(email: string): Promise<Limit[]> {
  const proof = (await cookies()).get(BROWSER_COOKIE)?.value ?? "";
  const [browserId = ""] = proof.split(".");
  if (hashSecret(proof) === hashSecret(browserProof(email, browserId)))
    return [{ key: ["password", "browser", browserId], max: 10 }];
  const address = await clientAddress();
  return [
    { key: ["password", "pair", address, email], max: 10 },
    { key: ["password", "address", address], max: 50 },
    { key: ["password", "account", email], max: 30 },
  ];
}

/** Gives a new session's id, or null where the email and password match no account. */
export async function signInWithPassword(credentials: unknown): Promise<string | null> {
  const parsed = v.safeParse(credentialsSchema, credentials);
  if (!parsed.success) return null;
  const { email, password } = parsed.output;
  const person = await limitFailures(await limitsFor(email), async () => {
    const found = await db().person.findUnique({ where: { email, removedAt: null } });
    return (await verifyPassword(password, found?.passwordHash ?? undefined)) ? found : null;
  });
  if (!person) return null;
  (await cookies()).set(BROWSER_COOKIE, browserProof(email, newSecret()), {
    httpOnly: true,
    sameSite: "strict",
    path: "/api/auth",
    secure: await isHttps(),
    maxAge: 365 * 24 * 3600,
  });
  return startSession(db(), person);
}
