import proxyAddr from "proxy-addr";
import * as v from "valibot";
import { StartError } from "../errors";
import { describeIssue } from "../http/fields";

export interface ProviderConfig {
  id: "github" | "oidc";
  /** For its button. */
  name: string;
  /** GitHub's address or the issuer, with no final slash. A person's identity there is kept under it. */
  url: string;
  clientId: string;
  clientSecret: string;
}

const LOOPBACK = /^(?:localhost|127(?:\.\d+){3}|\[?::1\]?)$/;

const providerUrl = v.pipe(
  v.string(),
  v.check((text) => {
    const url = URL.parse(text);
    return url?.protocol === "https:" || (url?.protocol === "http:" && LOOPBACK.test(url.hostname));
  }, "Expected an https:// address"),
  v.transform((text) => text.replace(/(?:\/\.well-known\/openid-configuration|\/+)$/, "")),
);

function isProxyList(list: string[]): boolean {
  try {
    return Boolean(proxyAddr.compile(list));
  } catch {
    return false;
  }
}

const schema = v.object({
  HOOKLINE_TRUSTED_PROXIES: v.pipe(
    v.optional(v.string(), ""),
    v.transform((text) => text.split(/[\s,]+/).filter(Boolean)),
    v.check(isProxyList, "Expected addresses or ranges with commas between, such as loopback,10.0.0.0/8"),
  ),
  HOOKLINE_GITHUB_URL: v.optional(providerUrl, "https://github.com"),
  HOOKLINE_OIDC_ISSUER: v.optional(providerUrl),
  HOOKLINE_OIDC_NAME: v.optional(v.pipe(v.string(), v.maxLength(40)), "single sign-on"),
});

/** Who may vouch for a visitor: identity providers and proxies. `variables` holds only those that are set. */
export function readAccessConfig(variables: Record<string, string | undefined>, host: string) {
  const parsed = v.safeParse(schema, variables);
  if (!parsed.success) throw new StartError(describeIssue(parsed.issues[0]));
  const settings = parsed.output;

  function readProvider(id: ProviderConfig["id"], name: string, url: string | undefined): ProviderConfig[] {
    const prefix = `HOOKLINE_${id.toUpperCase()}_`;
    if (!Object.keys(variables).some((variable) => variable.startsWith(prefix))) return [];
    const [clientId, clientSecret] = [variables[`${prefix}CLIENT_ID`], variables[`${prefix}CLIENT_SECRET`]];
    const lacking = (variable: string) => new StartError(`To sign in with ${name}, also set ${variable}.`);
    if (!url) throw lacking(`${prefix}ISSUER`);
    if (!clientId) throw lacking(`${prefix}CLIENT_ID`);
    if (!clientSecret) throw lacking(`${prefix}CLIENT_SECRET`);
    // The provider sends people back to one fixed address.
    if (!variables.HOOKLINE_URL && !LOOPBACK.test(host)) throw lacking("HOOKLINE_URL");
    return [{ id, name, url, clientId, clientSecret }];
  }

  return {
    trustedProxies: settings.HOOKLINE_TRUSTED_PROXIES,
    providers: [
      ...readProvider("oidc", settings.HOOKLINE_OIDC_NAME, settings.HOOKLINE_OIDC_ISSUER),
      ...readProvider("github", "GitHub", settings.HOOKLINE_GITHUB_URL),
    ],
  };
}
