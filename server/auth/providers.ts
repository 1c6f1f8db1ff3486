import type { OAuthConfig } from "next-auth/providers/oauth";
import * as v from "valibot";
import type { ProviderConfig } from "./access-config";
import { emailSchema } from "./account-fields";

/** What a provider says of whoever signed in there. */
export interface Visitor {
  /** The provider's own, lasting id for them. */
  id: string;
  name: string | undefined;
  /** Only those that the provider has verified, the main one first. */
  emails: string[];
}

const TIMEOUT_MS = 10_000;

const readEmails = (texts: unknown[]) =>
  texts.flatMap((text) => {
    // Before lowering its case, which turns some other letters into ASCII ones.
    const parsed = v.safeParse(v.pipe(v.string(), v.regex(/^[ -~]+$/), emailSchema), text);
    return parsed.success ? [parsed.output] : [];
  });

type Particulars = Partial<OAuthConfig<Visitor>>;

function oidc({ url }: ProviderConfig): Particulars {
  return {
    wellKnown: `${url}/.well-known/openid-configuration`,
    authorization: { params: { scope: "openid email profile" } },
    idToken: true,
    checks: ["pkce", "state", "nonce"],
    userinfo: {
      async request({ client, tokens }): Promise<Visitor> {
        // next-auth passes openid-client's token set, under a narrower type.
        const tokenSet = tokens as Exclude<Parameters<typeof client.userinfo>[0], string>;
        const claims = tokenSet.claims();
        // Some providers put the email only in the ID token, and others only here.
        const sources = client.issuer.metadata.userinfo_endpoint
          ? [await client.userinfo(tokenSet), claims]
          : [claims];
        // Amazon Cognito sends the flag as text.
        const verified = sources.filter((source) => String(source.email_verified) === "true");
        return {
          id: claims.sub,
          name: sources.map(({ name }) => name).find((name) => typeof name === "string"),
          emails: readEmails(verified.map(({ email }) => email)),
        };
      },
    },
  };
}

const githubUser = v.object({ id: v.number(), login: v.string(), name: v.nullish(v.string()) });
const githubEmails = v.array(v.object({ email: v.string(), primary: v.boolean(), verified: v.boolean() }));

/** Not next-auth's own GitHub provider, which takes an email whether or not it is verified. */
function github({ url }: ProviderConfig): Particulars {
  const { host } = new URL(url);
  const api = /^github\.com$|\.ghe\.com$/.test(host) ? `https://api.${host}` : `${url}/api/v3`;
  return {
    issuer: `${url}/login/oauth`,
    authorization: { url: `${url}/login/oauth/authorize`, params: { scope: "user:email" } },
    token: `${url}/login/oauth/access_token`,
    idToken: false,
    checks: ["pkce", "state"],
    userinfo: {
      async request({ tokens }): Promise<Visitor> {
        async function read(path: string): Promise<unknown> {
          const response = await fetch(api + path, {
            headers: {
              authorization: `Bearer ${tokens.access_token}`,
              accept: "application/vnd.github+json",
            },
            signal: AbortSignal.timeout(TIMEOUT_MS),
          });
          if (!response.ok) throw new Error(`GitHub answered ${response.status} to ${path}.`);
          return response.json();
        }
        const [user, emails] = await Promise.all([read("/user"), read("/user/emails?per_page=100")]);
        const { id, name, login } = v.parse(githubUser, user);
        const verified = v.parse(githubEmails, emails).filter((each) => each.verified);
        verified.sort((a, b) => Number(b.primary) - Number(a.primary));
        return {
          id: String(id),
          name: name || login,
          emails: readEmails(verified.map(({ email }) => email)),
        };
      },
    },
  };
}

export function oauthProvider(config: ProviderConfig): OAuthConfig<Visitor> {
  const { id, name, clientId, clientSecret } = config;
  return {
    ...{ oidc, github }[id](config),
    type: "oauth",
    id,
    name,
    clientId,
    clientSecret,
    httpOptions: { timeout: TIMEOUT_MS },
    profile: (visitor) => ({ id: visitor.id }),
  };
}
