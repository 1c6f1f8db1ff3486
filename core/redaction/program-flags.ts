import { couldBeSecret, NONE, readValue, type Span } from "./values";

const USER = /["'\uE002]?[^\s:'"]{1,100}:(?!\/\/)/.source;
const WORD = /(?:"[^"]{1,100}"|'[^']{1,100}'|\uE002[^\uE002]{1,100}\uE002|[^\s-]\S{0,200}) /.source;

/** Programs, and the argument that comes just before their secret. `-p` is a password to some and a port to others. */
const PROGRAM_FLAGS: [program: string, lead: string][] = [
  ["mysql\\w{0,8}|mariadb[\\w-]{0,8}|7z[azr]?|rar|unrar", "-h?p(?=\\S)|password (?!-|=)"],
  [
    "mycli|mydumper|myloader|beeline|rdesktop|useradd|usermod|rabbitmqadmin|couchbase-cli|cbq|ncftp\\w{0,3}",
    "-p ?",
  ],
  [
    "sshpass|mongo(?:sh|dump|restore|export|import|stat|top|files)?|cqlsh|nodetool|cypher-shell",
    "-p(?! ?[\\d.]{2,15}:\\d)w? ?",
  ],
  [
    "(?:docker|podman|buildah|nerdctl|skopeo|oras|crane|registry|az|oc|cf|fly|ibmcloud) (?:auth )?login|twine upload|(?:poetry|uv) publish|security [\\w-]{1,20}-keychain",
    "-p[ =]?",
  ],
  ["(?:redis|valkey|keydb)-(?:cli|benchmark)", "(?:-a|AUTH|auth) (?:default )?"],
  ["sqlcmd|osql|[it]sql|bcp|zip|unzip|mosquitto_[ps]ub|ipmitool|security import", "-P ?"],
  ["ldap(?:search|add|modify|delete|whoami|compare)|security add-\\w{1,10}-password", "-w ?"],
  ["ldappasswd|slappasswd", "-[was] "],
  ["security set-key-partition-list|nuget push", "-k "],
  ["openssl", `["'\uE002]?pass:|-[kK] |-hmac |passwd (?:-salt \\S+ |-\\w+ ){0,3}(?!-)`],
  ["ssh-keygen", "-[NP] "],
  ["vercel|codecov|doctl|influx|flyctl", "-t "],
  ["gh secret set", "(?:-b|--body)[ =]"],
  [
    "az keyvault secret set|aws ssm put-parameter|(?:vercel|doppler|infisical) (?:env add|secrets set)",
    "--value[ =]",
  ],
  [
    "curl|https?|xh|ab|hey|etcdctl|grpcurl|websocat",
    `(?:-[a-zA-Z]{0,4}[uUaA]|--(?:proxy-)?user)[ =]?${USER}`,
  ],
  ["curl", `(?:-b|--cookie) ["'\uE002]?[\\w.-]{1,80}=|(?:-E|--cert) ${USER}`],
  ["curl", `(?:-u|--user) ["'\uE002]?(?=[\\w-]{16,200}:["'\uE002]?(?:\\s|$))`],
  ["smbclient|rpcclient|smbget|net (?:ads|rpc)", `(?:-U ?|--user[ =])["'\uE002]?[^\\s%]{1,100}%`],
  ["lftp", `-u ["'\uE002]?[^\\s,]{1,100},`],
  ["sqlplus|sqlldr|expdp|impdp|rman", `["'\uE002]?[\\w=]{1,40}/(?=[^\\s/.@]{1,100}(?:\\s|$))`],
  ["db2", "using "],
  ["snmp\\w{3,8}", "-[cAX] ?"],
  ["[xw]freerdp3?|signtool(?:.exe)?|cmdkey|schtasks", "/(?:r?p|pass)[: ]"],
  ["psexec(?:.exe)?|certutil|evil-winrm", "-p "],
  ["nmcli", "(?:password|[\\w.-]{0,30}psk) "],
  ["vault (?:kv put|write)", `["'\uE002]?(?:value|key)=(?!@|-)`],
  ["pulumi config set(?= [^|;&\\n]{0,200}--secret)", `(?<=set (?:--\\w+ ){0,2})${WORD}(?:--secret )?(?!-)`],
  ["net user", `(?<=user )${WORD}(?![/*])`],
  ["net use", "/user:\\S+ (?![/*])|\\\\\\\\\\S+ (?![/*])"],
  [
    "wpa_passphrase|bw login|cf auth|rabbitmqctl (?:add_user|change_password|authenticate_user)",
    `(?<=(?:phrase|login|auth|user|password) )${WORD}(?!-)`,
  ],
  ["mc (?:alias set|config host add)", `https?:\\S+ ${WORD}(?!-)`],
  [
    "htpasswd|mosquitto_passwd",
    `-(?=\\w{0,4}n)\\w{0,4}b\\w{0,4} (?:-C \\d+ )?${WORD}|-\\w{0,4}b\\w{0,4} (?:-c |-C \\d+ )?${WORD}${WORD}`,
  ],
];

const PROGRAM = new RegExp(`\\b(?:${PROGRAM_FLAGS.map(([program]) => program).join("|")})(?= )`);

/** A program's arguments: up to an operator that is not quoted. */
const ARGUMENTS = /(?:"[^"\n]{0,500}"|'[^'\n]{0,500}'|\uE002[^\uE002]{0,500}\uE002|\\\n|[^|;&\n]){0,1000}/y;

/** Made on first use, since most hooks need none. */
let programs: { name: RegExp; lead: RegExp }[] | undefined;

export function findProgramFlags(text: string): readonly Span[] {
  if (!PROGRAM.test(text)) return NONE;
  programs ??= PROGRAM_FLAGS.map(([program, lead]) => ({
    name: new RegExp(`\\b(?:${program})(?= )`, "g"),
    lead: new RegExp(`\\s\uE002?(?:${lead})`, "g"),
  }));
  return programs.flatMap(({ name, lead }) => {
    const spans: Span[] = [];
    for (let match = name.exec(text); match; match = name.exec(text)) {
      ARGUMENTS.lastIndex = name.lastIndex;
      ARGUMENTS.test(text);
      name.lastIndex = ARGUMENTS.lastIndex;
      for (const flag of text.slice(match.index, name.lastIndex).matchAll(lead)) {
        const value = readValue(text, match.index + flag.index + flag[0].length);
        if (!value || !couldBeSecret(value) || /^\s/.test(value.text)) continue;
        spans.push(value);
        // An unclosed quote runs to the end of the text, and must not be read once for each flag in it.
        if (value.end <= name.lastIndex) continue;
        name.lastIndex = value.end;
        break;
      }
    }
    return spans;
  });
}
