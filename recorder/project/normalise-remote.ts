/** Hosts that serve the same repositories over SSH under another name. */
const SSH_ALIASES: Record<string, string> = {
  "ssh.github.com": "github.com",
  "altssh.gitlab.com": "gitlab.com",
  "altssh.bitbucket.org": "bitbucket.org",
};

const URL_FORM = /^(?!file:)[a-z+]+:\/\/(?:.*@)?(\[[^\]]+\]|[^/:]+)(?::\d*)?\/([^?#]+)/i;
const SCP_FORM = /^(?:[^/]*@)?([^/\\:]{2,}):(?!\/\/)(.+)/;

/** One spelling for each way to reach a repository: `github.com/acme/shop`. Undefined for a local path. */
export function normaliseRemote(remote: string): string | undefined {
  const [, host, path] = URL_FORM.exec(remote) ?? SCP_FORM.exec(remote) ?? [];
  if (!host || !path) return undefined;
  const segments = path.split("/").filter((segment) => segment !== "");
  return [SSH_ALIASES[host.toLowerCase()] ?? host, ...segments]
    .join("/")
    .toLowerCase()
    .replace(/\.git$/, "")
    .replace(/^ssh\.(dev\.azure\.com)\/v3/, "$1")
    .replace("/_git/", "/");
}
