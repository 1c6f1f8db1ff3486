import { isSecretName } from "./named-values";
import { couldBeSecret, readValue, type Span } from "./values";

/** What comes just before a secret that no flag or assignment names, after a word that the phrase cannot lack. */
const PHRASES: [hint: RegExp, lead: RegExp][] = [
  [
    /identified|password/i,
    /\b(?:identified (?:with \w{1,40} )?by|(?:with|login|encrypted|superuser|createdb|(?:user|role) \S{1,70}) password|password for \S{1,100} ?=) ?(?=\\?['"])/gi,
  ],
  [/identified/i, /\b(?:IDENTIFIED BY|(?<=user \S{1,70} )identified by) (?=\w)/g],
  [/PASSWORD|requirepass|masterauth/, /\bPASSWORD[ (](?=\\?['"])|\b(?:requirepass|masterauth) /g],
  [/set /, /\bset (?:[^\s|;&"']{1,100} ){1,3}(?:password|secret|token) (?=\S{0,60}\d)(?!-)/g],
  [/password/, /\blogin \S{1,100}\s{1,8}password /g],
  [
    / (?:is|was|to) /,
    /\b(?:pass(?:word|phrase)|secret|token|api key) (?:is|was|(?:re)?set to):? (?=['"]?(?=\S{0,60}\d)(?=\S{0,60}[a-z])[^\s'"]{8})/gi,
  ],
  [
    /pass|secret|token|key/i,
    /\b(?:pass(?:word|phrase)|secret|token|(?:api|access|license) key)(?: provided)?:? (?=['"]?(?=[^\s/]{0,60}\d)(?=\S{0,60}[a-z])(?![\w./-]*\.\w{1,4}\b)(?:\S{0,60}[!@#%^&*]\w|(?:[a-z]{0,9}\d{1,9}[a-z]){3})[^\s'"]{2})/gi,
  ],
  [
    /</,
    /<[\w:-]{0,30}(?:password|passphrase|secret|token|api[_-]?key|access[_-]?key)>(?=[^<\n]{1,500}(?:<\/|$))/gi,
  ],
  [
    /login|auth|unseal|unlock|obscure/,
    /\b(?:vault (?:login|operator unseal)|cargo login|snyk auth|bw unlock|rclone obscure|ngrok (?:config add-)?authtoken) (?!-|\w{1,40}=[^=\s])/g,
  ],
  [/SecureString/, /ConvertTo-SecureString (?:-\w{1,20} ){0,3}(?!-)/g],
  [/literal/, /--from-literal[ =]["'\uE002]?[\w.-]{1,80}=(?=['"]?[^\s'"]{8})(?=['"]?[^\s'"]{0,100}\d)/g],
  [/base64/, /\b(?:echo|printf)(?: -n)? ["'\uE002]?[\w.@-]{1,80}:(?=[^\s|]{1,200} ?\| ?base64(?! -[dD]))/g],
  [
    />/,
    /\b(?:echo|printf)(?: -n| ['"]?%s(?:\\n)?['"]?)? (?=\S{6,300} ?>>? ?\S{0,200}(?:token|(?<!pg)pass(?:word)?|secret|api[_-]?key|master\.key)(?:\.txt)?(?:\s|;|$))/g,
  ],
  [
    /\|/,
    /\b(?:echo|printf)(?: -[ne]| ['"]?%s(?:\\n)?['"]?)? (?=[^|\n]{1,300}\|[^|;&\n]{0,200}(?:--password-stdin|--with-token|--passphrase-fd|sudo -\w{0,3}S|chpasswd|passwd\b|kinit|cryptsetup|secrets? (?:set|put|create|versions add)|env add))/g,
  ],
  [
    /<<</,
    /(?:--password-stdin|--with-token|sudo -S|chpasswd|kinit|secrets? (?:set|put|create))[^|;&\n<]{0,200}<<< ?/g,
  ],
  [/assword/, /assword:?\\?["'];? ?send (?:-- )?/g],
  // A user and then a password: `auth=("ann", "x")`, `db.auth("ann", "x")`, `smtp.login("ann", "x")`.
  [/\(/, /(?:[aA]uth ?=? ?|\.login|Credentials?)\(\\?["'][^"'\n]{1,100}["'], ?(?=\\?["'])/g],
  [/\(/, /(?:[pP]assword|[aA]pi_?[kK]ey|[sS]ecret|[aA]ccess_?[tT]oken)\((?=\\?["'][^\s"']{0,60}\d)/g],
];

/** Phrases in which a name stands apart from its value. The name is the first group. */
const NAMED_PHRASES: [hint: RegExp, lead: RegExp][] = [
  // `aws configure set NAME VALUE`, `npm config set NAME VALUE`, `setx NAME VALUE` and their like.
  [
    /set|config|ENV/,
    /\b(?:set|setx|setenv|config|ENV)(?: --?[a-zA-Z]{1,12}){0,3} ["']?(?=\S{0,200}[_.:A-Z-])([\w./:@-]{2,200})["']? (?!-)/g,
  ],
  // Kubernetes, CloudFormation and .NET: `name: NAME, value: VALUE`.
  [
    /value/i,
    /(?:name|key|argument|field)\\?["']? ?[:=] ?\\?["']?([\w.:-]{2,80})\\?["']?[,\s]{1,40}\\?["']?(?:parameter)?value\\?["']? ?[:=] ?/gi,
  ],
  // Arguments as a list: `["--password", "VALUE"]`.
  [/--/, /["'](--[\w-]{2,80})\\?["'],\s{0,20}(?=\\?["'][^-])/g],
  // `define("NAME", "VALUE")` and `setHeader("NAME", "VALUE")`.
  [/\(/, /\(\\?["']([\w.-]{2,80})\\?["'], ?(?=\\?["'])/g],
];

export function findPhrases(text: string): Span[] {
  return [...PHRASES, ...NAMED_PHRASES].flatMap(([hint, lead]) =>
    hint.test(text) ? findValuesAfter(lead, text) : [],
  );
}

function findValuesAfter(lead: RegExp, text: string): Span[] {
  const spans: Span[] = [];
  lead.lastIndex = 0;
  for (let match = lead.exec(text); match; match = lead.exec(text)) {
    const [, name] = match;
    if (name !== undefined && !isSecretName(name)) {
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
