import { decode, encode } from "next-auth/jwt";
import * as v from "valibot";
import { runtime } from "@/server/runtime";

const secretsSchema = v.object({ url: v.string(), signingKey: v.string() });

type Secrets = v.InferOutput<typeof secretsSchema>;

const CENTURY_SECONDS = 100 * 365 * 24 * 3600;

/** The salt makes the key differ from that of sessions. */
const key = () => ({ secret: runtime().secret, salt: "webhook" });

/** Encrypts, so that a copy of the database gives away no address. */
export function seal(secrets: Secrets): Promise<string> {
  return encode({ ...key(), token: secrets, maxAge: CENTURY_SECONDS });
}

/** Undefined where it was sealed with another secret. */
export function unseal(token: string): Promise<Secrets | undefined> {
  return decode({ ...key(), token }).then(
    (secrets) => v.parse(secretsSchema, secrets),
    () => undefined,
  );
}
