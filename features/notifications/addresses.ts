import ipaddr from "ipaddr.js";

const PRIVATE_RANGES = ["loopback", "private", "uniqueLocal", "carrierGradeNat"];

/**
 * Whether the server may connect to an IP address. A host that an admin has listed may be on a private network.
 * Link-local addresses, where clouds serve credentials, and the other special ranges are never called.
 */
export function mayConnect(address: string, isListed: boolean): boolean {
  const range = ipaddr.process(address).range();
  return range === "unicast" || (isListed && PRIVATE_RANGES.includes(range));
}

/** The part of an address that may be shown. Some services put the secret in a subdomain. */
export function showHost({ host }: URL): string {
  return host.replace(/(?<=^|\.)(?:[^.]{13,}|[^.]*\d[^.]*)(?=\.[^.]+\.(?:[^.]+\.)*[a-z][^.]*$)/g, "…");
}

export const describeUnlisted = (url: URL): string =>
  `${showHost(url)} is not a public address. An admin can list a host on a private network under Private hosts.`;

/** What is wrong with an address, as far as can be told without asking DNS. It repeats only the host. */
export function findAddressProblem(url: URL, privateHosts: string[]): string | undefined {
  const isListed = privateHosts.includes(url.host);
  const literal = url.hostname.replace(/^\[|\]$/g, "");
  if (ipaddr.isValid(literal) && !mayConnect(literal, isListed)) return describeUnlisted(url);
  if (url.protocol !== "https:" && !isListed)
    return `Use https://. Plain HTTP is only for a private host, and no admin has listed ${showHost(url)} as one.`;
  return undefined;
}
