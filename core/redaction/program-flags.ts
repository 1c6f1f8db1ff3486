import { isSecretName } from "./named-values";
import { couldBeSecret, readValue, type Span } from "./values";

/** A program, and what comes just before its secret. `-p` is a password to some and a port to others. */
const PROGRAM_FLAGS: [program: RegExp, lead: RegExp][] = [
  [/mysql\w{0,8}|mariadb[\w-]{0,8}|7z[az]?|rar|unrar/, /-p(?=\S)/],
  [/sshpass|mongo(?:sh|dump|restore|export|import)?|cqlsh|cypher-shell/, /-p(?! ?[\d.]{2,15}:\d) ?/],
  [/(?:docker|podman|buildah|nerdctl|skopeo|oras|registry|az|oc|cf) login|twine upload/, /-p[ =]?/],
  [/(?:redis|valkey)-cli/, /(?:-a|AUTH|auth) /],
  [/sqlcmd|bcp|zip|unzip|mosquitto_[ps]ub|ipmitool/, /-P ?/],
  [/ldap(?:search|add|modify|delete|whoami|passwd)|security add-\w{1,10}-password/, /-w /],
  [/openssl/, /(?:pass:|-[kK] )/],
  [/ssh-keygen/, /-[NP] /],
  [/nuget push/, /-k /],
  [/vercel/, /-t /],
  [/gh secret set/, /(?:-b|--body)[ =]/],
  [/az keyvault secret set|aws ssm put-parameter/, /--value[ =]/],
  [/curl|https?|xh/, /(?:-[a-zA-Z]{0,4}[uUa]|--(?:proxy-)?user)[ =]?["'\uE002]?[^\s:'"]{1,100}:(?!\/\/)/],
  [/curl/, /(?:-b|--cookie) ["'\uE002]?[\w.-]{1,80}=/],
  [/smbclient|rpcclient/, /-U ?["'\uE002]?[^\s%]{1,100}%/],
  [/lftp/, /-u ["'\uE002]?[^\s,]{1,100},/],
  [/sqlplus/, /\w{1,40}\/(?=[^\s@]{1,100}@)/],
];

/** What comes just before a secret that no flag names. */
const LEADS = [
  /\b(?:identified (?:with \w{1,40} )?by|(?:with|login|encrypted|superuser|createdb|(?:user|role) \S{1,70}) password) (?=\\?['"])/i,
  /\bPASSWORD (?=\\?['"])|\b(?:requirepass|masterauth) /,
  /<(?:password|passphrase|secret|token|apiKey)>/i,
  /\b(?:vault login|cargo login|snyk auth|ngrok (?:config add-)?authtoken) (?!-|\w{1,40}=)/,
  /\bhtpasswd -\w{0,4}b\w{0,4} \S{1,200} \S{1,100} /,
  /\brabbitmqctl (?:add_user|change_password) \S{1,100} /,
  /--from-literal[ =]["'\uE002]?[\w.-]{1,80}=(?=[^\s'"]{8})(?=[^\s'"]{0,100}\d)/,
  /\b(?:echo|printf)(?: -n)? ["'\uE002]?[\w.@-]{1,80}:(?=[^\s|]{1,200} ?\| ?base64(?! -[dD]))/,
  /\b(?:echo|printf)(?: -n)? (?=\S{6,300} ?>>? ?\S{0,200}(?:token|password|secret|api[_-]?key)(?:\.txt)?(?:\s|;|$))/,
  /\blogin \S{1,100} password /,
  /\b(?:echo|printf)(?: -n| ['"]?%s(?:\\n)?['"]?)? (?=[^|\n]{1,300}\|[^|;&\n]{0,200}(?:--password-stdin|--with-token|--passphrase-fd|sudo -\w{0,3}S|chpasswd|passwd --stdin|secrets? (?:set|put|create)))/,
  /(?:--password-stdin|--with-token|sudo -S)[^|;&\n<]{0,200}<<< ?/,
];

const PATTERNS = [
  ...PROGRAM_FLAGS.map(
    ([program, lead]) =>
      new RegExp(`\\b(?:${program.source})(?= )(?:[^|;&\\n]|\\\\\\n){0,400}? \uE002?(?:${lead.source})`, "g"),
  ),
  ...LEADS.map((lead) => new RegExp(lead, `${lead.flags}g`)),
];

/** A word that each pattern needs, so that most lines are passed in one test. */
const HINT = new RegExp(
  `\\b(?:${PROGRAM_FLAGS.map(([program]) => program.source).join("|")}) |base64|literal|api[_-]key|pass|identified|login|auth|token|sudo|set|config|env|secret|rabbit|apikey`,
  "i",
);

/** `aws configure set NAME VALUE`, `npm config set NAME VALUE`, `setx NAME VALUE` and their like. */
const SETTING =
  /\b(?:set|setx|setenv|config|ENV)(?: --?[a-z]{1,12}){0,3} ["']?([\w./:@-]{2,200})["']? (?!-)/g;

export function findProgramFlags(text: string): Span[] {
  if (!HINT.test(text)) return [];
  return [
    ...PATTERNS.flatMap((pattern) => findValuesAfter(pattern, text)),
    ...findValuesAfter(SETTING, text, ([, name = ""]) => /[_.:-]|[A-Z]/.test(name) && isSecretName(name)),
  ];
}

function findValuesAfter(lead: RegExp, text: string, accepts?: (match: RegExpExecArray) => boolean): Span[] {
  const spans: Span[] = [];
  lead.lastIndex = 0;
  for (let match = lead.exec(text); match; match = lead.exec(text)) {
    if (accepts && !accepts(match)) {
      lead.lastIndex = match.index + 1;
      continue;
    }
    const value = readValue(text, lead.lastIndex);
    if (!value) continue;
    lead.lastIndex = value.end;
    if (couldBeSecret(value) && !/^\s/.test(value.text)) spans.push(value);
  }
  return spans;
}
