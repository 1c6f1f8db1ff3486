import { concat, looksRandom, NONE, type Span } from "./values";

/** Credentials that their issuer marks. The shortest lengths are low, so that a cut token still matches. */
const TOKEN_FORMATS = [
  /gh[pousr]_\w{16,}|github_pat_\w{16,}/, // GitHub
  /gl(?:pat|dt|rt|ptt|cbt|oas|soat|agent|ft|imt)-[\w.-]{16,}/, // GitLab
  /AT(?:ATT|CTT|BB)[\w=-]{20,}/, // Atlassian
  /sk-(?:ant|proj|svcacct|admin|or|lf)-[\w-]{16,}|sk-[A-Za-z0-9]{20,}/, // Model APIs
  /(?:hf|gsk|r8|pcsk|lsv2_pt|lsv2_sk)_[A-Za-z0-9]{20}\w*|(?:xai|pplx|nvapi|tvly)-[A-Za-z0-9]{20}[\w-]*/,
  /[sr]k_(?:live|test|prod)_\w{10,}|whsec_[\w+/=]{16,}/, // Stripe
  /(?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16}\b/, // AWS
  /AIza[\w-]{30,}|ya29\.[\w.-]{20,}|GOCSPX-[\w-]{20,}|1\/\/0[\w-]{30,}/, // Google
  /[\w.~-]{3}\dQ~[\w.~-]{30,}/, // Microsoft Entra
  /xox[a-z](?:\.xox[a-z])?-[\w-]{10,}|xapp-\d-[\w-]{10,}/, // Slack
  /npm_[A-Za-z0-9]{30,}|pypi-Ag[\w-]{20,}|rubygems_[a-f0-9]{30,}|dckr_(?:pat|oat)_[\w-]{16,}/, // Registries
  /SG\.[\w-]{16,}\.[\w-]{16,}|key-[a-f0-9]{32}\b|[a-f0-9]{32}-us\d{1,2}\b|xkeysib-[\w-]{30,}/, // Mail
  /SK[a-f0-9]{32}\b|\d{8,10}:AA[\w-]{30,}|bot\d{8,10}:[\w-]{30,}/, // Twilio, Telegram
  /[MNO][\w-]{23,27}\.[\w-]{6}\.[\w-]{27,}/, // Discord
  /shp(?:at|ca|pa|ss)_\w{20,}|sq0(?:atp|csp)-[\w-]{20,}/, // Shopify, Square
  /do[opr]_v1_\w{30,}|dapi[a-f0-9]{32}|sbp_\w{30,}|sb_secret_[\w-]{16,}|nfp_\w{30,}|fo1_[\w-]{30,}/, // Hosts
  /pscale_(?:tkn|pw|oauth)_[\w.-]{20,}|tskey-[a-z]+-[\w-]{16,}|HRKU-[\w-]{30,}|pul-[a-f0-9]{40}/,
  /hv[sbr]\.[\w-]{20,}|dp\.(?:pt|st|sa|ct)\.[\w.-]{20,}|ops_eyJ[\w=+/-]{20,}|AGE-SECRET-KEY-1\w{20,}/, // Vaults
  /[A-Za-z0-9]{14}\.atlasv1\.[\w-]{20,}/, // Terraform
  /sntry[su]_[\w+/=]{20,}|gl(?:sa|c)_[\w+/=]{24,}|NR(?:AK|II|AA)-[\w-]{20,}|sq[apu]_[a-f0-9]{40}/, // Monitoring
  /lin_api_\w{20,}|ntn_\w{30,}|secret_[A-Za-z0-9]{40,}|figd_[\w-]{20,}|PMAK-[\w-]{30,}|CCIPAT_\w{20,}/,
  /(?:bkua|bkct|rnd|dop|napi|neon|xau|phx|pat|waka|rdme|ory_pat|ory_st|sgp|flwseck|shippo_(?:live|test)|duffel_(?:live|test))_(?=\w{0,30}\d)[A-Za-z0-9]{26}\w*/,
  /pat[A-Za-z0-9]{14}\.[a-f0-9]{40,}|pat-(?:na|eu)\d-[a-f0-9-]{30,}|sl\.(?:u\.)?[\w-]{60,}|EAA[A-Za-z0-9]{60,}|CFPAT-[\w-]{30,}/, // Airtable, HubSpot, Dropbox, Meta, Contentful
  /sk\.eyJ[\w.-]{20,}|dt0[a-z]\d\d\.[A-Z0-9.]{30,}|AKCp[A-Za-z0-9]{40,}|cmVmdGtu[\w=]{30,}|oy2[a-z0-9]{43}|cio[A-Za-z0-9]{32}\b/, // Mapbox, Dynatrace, Artifactory, NuGet, crates.io
  /LTAI[A-Za-z0-9]{12,20}\b|AKID[A-Za-z0-9]{32}\b|ABSK[\w+/=]{40,}|AVNS_[\w-]{15,}|npg_[A-Za-z0-9]{12,}|sha256~[\w-]{40,}|fm[12][ar]?_[\w+/=]{30,}/, // Clouds
  /re_[A-Za-z0-9]{8}_[A-Za-z0-9]{20,}|AAAA[\w-]{7}:APA91[\w-]{30,}|A{20}[\w%]{0,10}[B-Zb-z\d][\w%]{60,}|access_token\$production\$[\w$]{30,}/, // Resend, Firebase, X, Braintree
  /\$(?:2[aby]\$\d\d|apr1|[156y]|argon2i?d?)\$[\w$./+=,]{20,}/, // Password hashes
  /LS0tLS1CRUdJTi[\w+/=]{20,}|b3BlbnNzaC1rZXktdjE[\w+/=]{20,}|MII[\w+/]{3}IBA[AD][\w+/=]{30,}/, // Keys in base64
  /eyJ[\w-]{8,}\.[\w-]{8,}(?:\.[\w-]*){0,3}/, // JSON Web Tokens
  /hookline_[\w-]{40,}/, // Hookline
];

const TOKEN = new RegExp(`(?<![\\w-])(?:${TOKEN_FORMATS.map(({ source }) => source).join("|")})`, "g");

/** Shapes in which the first group is the secret and the rest stays readable. */
const FRAMED = [
  /(?:-----|---- )BEGIN [A-Za-z0-9 ]{0,30}(?:PRIVATE KEY(?: BLOCK)?|Static key V1) ?-{4,5}(?!-)([^]+?)(?=-----END |---- END |$)/,
  /Private-Lines: \d{1,3}([^]+?)(?=Private-MAC|$)/,
  // A port followed by a path (host:4873/@scope) is not a password.
  /:\/\/[^\s:/'"]{0,200}:(?!\d{1,5}\/|\$[{(]?[A-Za-z_]\w{0,80}[})]?@)([^\s'"@]{1,300}(?:@[^\s'"@/]{1,100}){0,3})@(?=[\w[$/])/,
  // Only quotes let a password hold a space.
  /['"\uE002][a-z+]{2,20}:\/\/[\w.-]{1,60}:(?!\d{1,5}[\s/]|\$)([^\s'"@/]{1,60}(?: [^\s'"@/]{1,60}){1,5})@\w/,
  /\b(?:PWD|[Pp]wd|[Pp]assword)=(\{[^{}\n]{1,200}\})/,
  /:\/\/(?=[\w-]{0,200}\d)([\w-]{20,200})(?::x-oauth-basic|:)?@/,
  /\w:([^\s:'"]{1,200})@(?:tcp|unix)\(/,
  /(?::oracle:\w{3,4}:|\b(?:sqlplus|sqlldr|expdp|impdp|rman) [^|;&\n/]{0,100})\w{1,60}\/(?!\$)([^\s'"@]{1,200})@/,
  // With no scheme, `image:v1@sha256:…` and `npm:name@1.2` look much the same.
  /(?<![^\s='"\uE002])(?!mailto|npm)[\w.-]{1,60}:(?![/$])(?=[^\s@]{0,100}[\d!#%^*])([^\s'"@:]{6,100})@(?:[a-z][\w-]{0,60}\.[a-z]|\d{1,3}(?:\.\d{1,3}){3}|(?!sha)[a-z][\w-]{0,60}:\d)/,
  /(?:hooks\.zapier\.com\/hooks\/catch|hc-ping\.com|(?:infura\.io|alchemy(?:api)?\.(?:com|io))\/v\d)\/([\w/-]{12,})/,
  /hooks\.slack\.com\/(?:services|workflows|triggers)\/([\w/-]{16,})/,
  /\/services\/T[A-Z0-9]{6,12}\/B[A-Z0-9]{6,12}\/(\w{16,})/,
  /\/api\/webhooks\/\d{1,30}\/([\w-]{16,})/,
  /(?:webhook|outlook)\.office\.com\/webhook(?:b2)?\/([\w@/-]{16,})/,
  /\b[Bb]earer +(?=[\w.~+/-]{0,100}\d|[\w.~+/-]{20})([\w.~+/|:-]{8,}=*)/,
  /\bBasic (?=[A-Za-z0-9+/]{0,100}[\d=+])(?=\w{0,100}[a-z][A-Z])([A-Za-z0-9+/]{12,}=*)/,
  /\b[Ss]et-[Cc]ookie: *(?=[\w.-]{1,80}=[^$])([^;'"\n\uE002]+)/,
  /\b(?<![Ss]et-)(?:[Cc]ookie|COOKIE): *(?=[\w.-]{1,80}=[^$])([^'"\n\uE002]+)/,
  // A line of `.pgpass`.
  /(?<![^\s'"\uE002])[\w.*-]{1,100}:(?:[56]\d{3}|\*):[a-z_*][\w-]{0,60}:[\w*-]{1,60}:([^\s'"\uE002]+)/,
].map(({ source }) => new RegExp(source, "dg"));

/** A long word on its own: part of no path, file name or labelled hash. */
const LONG_WORD =
  /(?<![\w+/.\\-]|(?:sha|SHA|md|h)\d{1,3}[:=])[A-Za-z0-9+][A-Za-z0-9+/]{31,}={0,2}(?![\w+/-]|\.\w)/g;

/** The same in base64url, as with the token of an issuer that is not listed. Ids such as `toolu_…` are shorter. */
const LONG_URL_WORD =
  /(?<![\w+/.\\-]|(?:sha|SHA|md|h)\d{1,3}[:=])(?!sha\d|(?:srv)?toolu_|msg_|req_)[\w-]{36,}(?![\w+/-]|\.\w)/g;

/** Nearly every text holds no secret. These say so without the large patterns being compiled or run. */
const TOKEN_HINT = /[\w+=$-]{13}/;
const LONG_HINT = /[\w+/-]{32}/;
const FRAME_HINT =
  /BEGIN |Private-|@|=\{|hook|services\/T|[Bb]earer|Basic |[Cc]ookie|COOKIE|-ping|\/v\d\/|:[\d*]+:[a-z_*]/;

export function findTokens(text: string): readonly Span[] {
  return TOKEN_HINT.test(text) ? findAll(TOKEN, text).map(toSpan) : NONE;
}

export function findKnownFormats(text: string): readonly Span[] {
  const framed = FRAME_HINT.test(text) ? findFramed(text) : NONE;
  return concat(concat(findTokens(text), framed), LONG_HINT.test(text) ? findRandomWords(text) : NONE);
}

function findFramed(text: string): Span[] {
  return FRAMED.flatMap((pattern) => findAll(pattern, text))
    .map((match) => match.indices?.[1])
    .filter((range) => range !== undefined)
    .map(([start, end]) => ({ start, end }));
}

function findRandomWords(text: string): Span[] {
  return [...findAll(LONG_WORD, text), ...findAll(LONG_URL_WORD, text)]
    .filter(
      ([word]) =>
        looksRandom(word) || looksRandom(/[_-]([A-Za-z0-9]{32,})$/.exec(word.slice(0, 200))?.[1] ?? ""),
    )
    .map(toSpan);
}

/** `matchAll` copies its pattern, which costs more than a search that finds nothing. */
function findAll(pattern: RegExp, text: string): RegExpExecArray[] {
  return text.search(pattern) < 0 ? [] : [...text.matchAll(pattern)];
}

function toSpan(match: RegExpExecArray): Span {
  return { start: match.index, end: match.index + match[0].length };
}
