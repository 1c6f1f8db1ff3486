import { randomBytes } from "node:crypto";
import type { RequestListener } from "node:http";
import proxyAddr from "proxy-addr";
import { log } from "../observability/log";

const HSTS = `max-age=${365 * 24 * 3600}`;
const NOTHING_MAY_LOAD = "default-src 'none'; frame-ancestors 'none'";

function pagePolicy(nonce: string): string {
  return [
    NOTHING_MAY_LOAD,
    `script-src 'nonce-${nonce}' 'strict-dynamic'`,
    `style-src 'self' 'nonce-${nonce}'`,
    // React writes a bar's or a column's width as an attribute, which cannot carry a nonce.
    "style-src-attr 'unsafe-inline'",
    "img-src 'self' data:",
    "font-src 'self'",
    "connect-src 'self'",
    "form-action 'self'",
    "base-uri 'none'",
  ].join("; ");
}

/**
 * Settles who a request is from, and sets the headers that differ by request or by deployment. It is not Next
 * middleware, which cannot see the socket and would copy every batch of events.
 */
export function guardRequests(
  handle: RequestListener,
  { publicUrl, trustedProxies }: { publicUrl: string | undefined; trustedProxies: string[] },
): RequestListener {
  const isTrusted = proxyAddr.compile(trustedProxies);
  let shouldWarn = true;
  return (request, response) => {
    const { headers } = request;
    if (shouldWarn && headers["x-forwarded-for"] && !isTrusted(request.socket.remoteAddress ?? "", 0)) {
      shouldWarn = false;
      log().warn(
        { proxy: request.socket.remoteAddress },
        "X-Forwarded-For is ignored, so everyone behind this proxy shares one rate limit. If it is yours, set HOOKLINE_TRUSTED_PROXIES to include it",
      );
    }
    // Some proxies add the client's port, which would make each connection a new client.
    headers["x-forwarded-for"] &&= String(headers["x-forwarded-for"]).replace(
      /\[([^\]]*)\](?::\d+)?|(?<![^, ])([\d.]+):\d+(?![^, ])/g,
      "$1$2",
    );
    headers["x-forwarded-for"] = proxyAddr(request, isTrusted);

    const policy = request.url?.startsWith("/api/v1/")
      ? NOTHING_MAY_LOAD
      : pagePolicy(randomBytes(16).toString("base64"));
    // Next reads the nonce for its scripts from the request.
    headers["content-security-policy"] = policy;
    response.setHeader("content-security-policy", policy);
    if (publicUrl ? publicUrl.startsWith("https:") : headers["x-forwarded-proto"] === "https")
      response.setHeader("strict-transport-security", HSTS);
    handle(request, response);
  };
}
