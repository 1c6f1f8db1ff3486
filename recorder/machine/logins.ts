import * as v from "valibot";
import { isExposed, isLoopback } from "@/core/origins";
import { attempt } from "../errors";
import { readJson, writePrivate } from "./files";
import { privatePath } from "./private-folder";

const loginSchema = v.object({ origin: v.string(), token: v.string(), email: v.optional(v.string()) });

/** A token, and the one origin that it may be sent to. */
export type Login = v.InferOutput<typeof loginSchema>;

const LOGINS_FILE = privatePath("credentials.json");

export function savedLogins(): Login[] {
  return readJson(LOGINS_FILE, v.array(loginSchema)) ?? [];
}

/** The saved logins, after the one in `HOOKLINE_DSN` if there is one. */
export function listLogins(dsn: string | undefined): Login[] {
  const fromDsn = parseDsn(dsn);
  return fromDsn ? [fromDsn, ...savedLogins()] : savedLogins();
}

export function findLogin(origin: string | undefined, dsn = process.env.HOOKLINE_DSN): Login | undefined {
  return listLogins(dsn).find((login) => login.origin === origin);
}

export function saveLogin(login: Login): void {
  writeLogins([...savedLogins().filter(({ origin }) => origin !== login.origin), login]);
}

export function forgetLogin(login: Login): void {
  writeLogins(savedLogins().filter(({ origin }) => origin !== login.origin));
}

function writeLogins(logins: Login[]): void {
  writePrivate(LOGINS_FILE, `${JSON.stringify(logins, null, 2)}\n`);
}

/** `https://TOKEN@hookline.example.com`. Plain HTTP beyond this machine needs `?allow-http` after it. */
export function parseDsn(dsn: string | undefined): Login | undefined {
  const origin = originOf(dsn);
  if (!dsn || !origin) return undefined;
  const { username, password, searchParams } = new URL(dsn);
  if (isExposed(origin) && !searchParams.has("allow-http")) return undefined;
  const token = attempt(() => decodeURIComponent(password || username));
  return token ? { origin, token } : undefined;
}

export function originOf(url: string | undefined): string | undefined {
  return url && /^https?:\/\//i.test(url) && URL.canParse(url) ? new URL(url).origin : undefined;
}

export function findDsnProblem(dsn: string | undefined): string | undefined {
  if (!dsn || parseDsn(dsn)) return undefined;
  const origin = originOf(dsn);
  return origin && isExposed(origin) && !dsn.includes("?allow-http")
    ? `HOOKLINE_DSN is ignored: ${origin} is plain HTTP, so others on the network could read its token. Use HTTPS, or end it with ?allow-http.`
    : "HOOKLINE_DSN is ignored. It must look like https://TOKEN@hookline.example.com.";
}

/** Explains a login that looks right for a server but is for another origin, as localhost and 127.0.0.1 are. */
export function describeNearLogin(origin: string, logins: Login[], hookline: string): string | undefined {
  const nameOf = (address: string) =>
    isLoopback(address) ? `loopback:${new URL(address).port}` : new URL(address).hostname;
  if (logins.some((login) => login.origin === origin)) return undefined;
  const near = logins.find((login) => nameOf(login.origin) === nameOf(origin));
  return (
    near &&
    `The policy names ${origin}, but this machine is logged in to ${near.origin}. Those are different origins, so nothing is sent. Run: ${hookline} login ${origin}`
  );
}
