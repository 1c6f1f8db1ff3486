import { BlockList, isIP } from "node:net";
import { unescape } from "node:querystring";
import { isLoopback } from "@/core/origins";
import { attempt } from "../errors";
import { currentNetworkSettings } from "../machine/network";

/** Without an IPv6 address's brackets. */
export const bareHost = (url: URL): string => url.hostname.replace(/^\[|\]$/g, "");

export const portOf = (url: URL): number => Number(url.port) || (url.protocol === "https:" ? 443 : 80);

export function findProxy(url: URL): URL | undefined {
  const settings = currentNetworkSettings();
  const variable = url.protocol === "https:" ? "HTTPS_PROXY" : "HTTP_PROXY";
  const proxy = settings[variable];
  const exceptions = settings.NO_PROXY?.toLowerCase().split(/[\s,]+/) ?? [];
  if (!proxy || isLoopback(url.origin) || exceptions.some((entry) => isExcepted(url, entry)))
    return undefined;
  const address = proxy.includes("://") ? proxy : `http://${proxy}`;
  // The value is not repeated, since it may hold a password.
  if (!/^https?:/i.test(address) || !URL.canParse(address))
    throw new Error(`${variable} must look like http://proxy.example.com:8080. SOCKS is not supported`);
  return new URL(address);
}

/** An entry of `NO_PROXY` is `*`, a domain with or without a port, an address, or a range of addresses. */
function isExcepted(url: URL, entry: string): boolean {
  const host = bareHost(url);
  const [network = "", prefix] = entry.split("/");
  if (prefix && isIP(host)) {
    const [range, family] = [new BlockList(), isIP(host) === 6 ? "ipv6" : "ipv4"] as const;
    attempt(() => range.addSubnet(network, Number(prefix), family));
    return range.check(host, family);
  }
  const domain = `.${entry.replace(/^\*?\./, "")}`;
  return (
    entry === "*" ||
    [host, url.hostname, `${url.hostname}:${portOf(url)}`].some((name) => `.${name}`.endsWith(domain))
  );
}

export function authorizeAt({ username, password }: URL): Record<string, string> {
  const credentials = Buffer.from(unescape(`${username}:${password}`)).toString("base64");
  return username ? { "proxy-authorization": `Basic ${credentials}` } : {};
}
