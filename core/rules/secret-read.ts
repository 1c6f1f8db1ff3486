import type { Touch } from "../calls/call";
import { baseName, compilePathPattern, hasWildcard, pathBelow, type Place } from "../paths";
import { isAmong } from "../shell";
import { defineRule, findTouches } from "./define-rule";
import { belowStateDir, isEnvFile, isTemplate, nameOf, segmentsOf } from "./known-paths";

export const secretRead = defineRule({
  id: "secret-read",
  meta: {
    title: "Read a secret",
    action: "read secrets, such as .env files and private keys",
    why: "What is read goes into the transcript and to the model's provider, and a secret there has leaked.",
    instead: "Read a template such as .env.example, or ask the person for the one fact that you need.",
  },
  // No `.env.*` and no `id_*`: they would also stop `.env.example` and `id_rsa.pub`.
  native: {
    read: [
      "**/.env",
      "**/.env.{local,development,production,staging}",
      "~/.ssh/id_{rsa,ecdsa,ed25519}",
      "~/.aws/credentials",
      "~/.{netrc,pgpass,git-credentials}",
    ],
  },
  find: (call) => findTouches(call, (touch) => touch.access === "read" && isSecret(touch, call.place)),
});

/** Files in a home folder that hold credentials. */
const CREDENTIALS = `.aws/credentials .netrc _netrc .npmrc .pgpass .my.cnf .pypirc .git-credentials .vault-token
  .kube/config .docker/config.json .config/gh/hosts.yml .config/git/credentials .config/glab-cli/config.yml
  .cargo/credentials .cargo/credentials.toml .gem/credentials .terraform.d/credentials.tfrc.json
  .claude/.credentials.json .azure/accesstokens.json .azure/msal_token_cache.json .config/gcloud/credentials.db
  .config/gcloud/access_tokens.db .config/gcloud/application_default_credentials.json`;

/** Folders whose whole content is a secret. */
const CREDENTIAL_FOLDERS =
  /^(?:\.aws|\.kube|\.docker|\.gnupg|\.config\/(?:gh|gcloud))$|^\.(?:aws\/(?:sso|cli)|gnupg\/private-keys-v1\.d|config\/gcloud\/legacy_credentials)(?:\/|$)/;

function isCredential({ absolute, isGlob }: Touch, place: Place): boolean {
  const inHome =
    pathBelow(place.home, absolute, place) ?? /^\/(?:root|(?:home|Users)\/[^/]+)\/(.*)/.exec(absolute)?.[1];
  if (inHome === undefined) return false;
  const path = inHome
    .toLowerCase()
    .replace(/^appdata\/roaming\/(?:github cli|(gcloud))/, (_, name = "gh") => `.config/${name}`);
  if (isAmong(path, CREDENTIALS) || CREDENTIAL_FOLDERS.test(path)) return true;
  // `~/*` skips names that start with a dot, and `find ~ -name '*.json'` is after something else.
  if (!isGlob || (!path.startsWith(".") && hasWildcard(baseName(path)))) return false;
  const matches = compilePathPattern(path);
  return CREDENTIALS.split(/\s+/).some((credential) => matches(credential));
}

function isPrivateKey(touch: Touch): boolean {
  const name = nameOf(touch);
  const segments = segmentsOf(touch);
  if (/\.pub$|(?:^|[._-])pub(?:lic)?[._-]?key\.pem$|(?:^|[._-])pub(?:lic)?\.key$/.test(name)) return false;
  if (segments.includes(".ssh")) {
    return (
      !segments.includes("config.d") &&
      !/^(?:config|known_hosts|authorized_keys|allowed_signers)|\.(?:crt|cer)$/.test(name)
    );
  }
  return /.\.key$|key\.pem$|^private\.pem$|\.(?:p12|pfx|ppk)$|^id_(?:rsa|dsa|ecdsa|ed25519)(?:_\w+)?\*?$|^ssh_host_\w+_key$/.test(
    name,
  );
}

/** Code that handles secrets is often in a folder of that name, and holds none. */
const SOURCE_CODE =
  /\.(?:[cm]?[jt]sx?|py|go|rs|rb|java|kt|cs|php|swift|c|h|cpp|tf|md|mdx|crt)$|^\.git(?:keep|ignore)$/;

function isInSecretsFolder(touch: Touch): boolean {
  const segments = segmentsOf(touch);
  const at = segments.findIndex((name) => name === "secrets" || name === ".secrets");
  if (at < 0 || SOURCE_CODE.test(nameOf(touch)) || nameOf(touch).endsWith(".pub")) return false;
  return !segments.slice(0, at).some((name) => isAmong(name, "src lib pkg internal node_modules docs"));
}

function isSecret(touch: Touch, place: Place): boolean {
  if (isTemplate(nameOf(touch)) || isAmong(touch.command?.program, "wc md5sum shasum sha256sum cksum"))
    return false;
  const inStateDir = belowStateDir(touch, place);
  return (
    isEnvFile(touch) ||
    isPrivateKey(touch) ||
    isCredential(touch, place) ||
    isInSecretsFolder(touch) ||
    (inStateDir !== undefined && !/^spool\/|\.log$/.test(inStateDir))
  );
}
