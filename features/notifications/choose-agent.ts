import type { Agent } from "node:http";
import { HttpsProxyAgent } from "https-proxy-agent";
import { getProxyForUrl } from "proxy-from-env";
import { useAgent as guardedAgent } from "request-filtering-agent";
import { mayConnect } from "./addresses";

/** A proxy looks a name up itself, out of our sight, so it is given only names that no member can point elsewhere. */
const CHAT_SERVICES = ["https://hooks.slack.com", "https://discord.com", "https://discordapp.com"];

/** Either the proxy, or a direct connection that checks the very addresses that it connects to. */
export function chooseAgent(url: URL, isListed: boolean, signal: AbortSignal): Agent {
  const proxy = CHAT_SERVICES.includes(url.origin) ? getProxyForUrl(url.origin) : "";
  if (/^https?:/i.test(proxy)) return new HttpsProxyAgent(proxy, { signal });
  return guardedAgent(url.href, {
    allowPrivateIPAddress: isListed,
    filter: (address) => mayConnect(address, isListed),
  });
}
