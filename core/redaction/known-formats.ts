import { looksRandom, type Span } from "./values";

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
  /eyJ[\w-]{8,}\.[\w-]{8,}(?:\.[\w-]*){0,3}/, // JSON Web Tokens
  /hookline_[\w-]{40,}/, // Hookline
];

const TOKEN = new RegExp(`(?<![\\w-])(?:${TOKEN_FORMATS.map(({ source }) => source).join("|")})`, "g");

/** Shapes in which the first group is the secret and the rest stays readable. */
const FRAMED = [
  /-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----([^]+?)(?=-----END |$)/,
  // A port followed by a path (host:4873/@scope) is not a password.
  /:\/\/[^\s:/'"]{0,200}:(?!\d{1,5}\/|\$[{(]?[A-Za-z_]\w{0,80}[})]?@)([^\s'"@]{1,300}(?:@[^\s'"@/]{1,100}){0,3})@(?=[\w[$/])/,
  /:\/\/(?=[\w-]{0,200}\d)([\w-]{20,200})(?::x-oauth-basic|:)?@/,
  /\w:([^\s:'"@]{1,200})@(?:tcp|unix)\(/,
  /hooks\.slack\.com\/(?:services|workflows|triggers)\/([\w/-]{16,})/,
  /discord(?:app)?\.com\/api\/webhooks\/\d{1,30}\/([\w-]{16,})/,
  /webhook\.office\.com\/webhookb2\/([\w@/-]{16,})/,
  /\b[Bb]earer +(?=[\w.~+/-]{0,100}\d|[\w.~+/-]{20})([\w.~+/|:-]{8,}=*)/,
  /\b(?:[Cc]ookie|COOKIE): *(?=[\w.-]{1,80}=[^$])([^'"\n\uE002]+)/,
].map(({ source }) => new RegExp(source, "dg"));

/** A long word on its own: part of no path, file name or labelled hash. */
const LONG_WORD =
  /(?<![\w+/.\\-]|(?:sha|SHA|md|h)\d{1,3}[:=])[A-Za-z0-9+][A-Za-z0-9+/]{31,}={0,2}(?![\w+/-]|\.\w)/g;

/** Nearly every text holds no secret. These say so without the large patterns being compiled or run. */
const TOKEN_HINT = /[\w+=-]{13}/;
const FRAME_HINT = /-----BEGIN|@|hook|bearer|cookie/i;

export function findTokens(text: string): Span[] {
  return TOKEN_HINT.test(text) ? findAll(TOKEN, text).map(toSpan) : [];
}

export function findKnownFormats(text: string): Span[] {
  const framed = (FRAME_HINT.test(text) ? FRAMED : [])
    .flatMap((pattern) => findAll(pattern, text))
    .map((match) => match.indices?.[1])
    .filter((range) => range !== undefined)
    .map(([start, end]) => ({ start, end }));
  const random = findAll(LONG_WORD, text)
    .filter(([word]) => looksRandom(word))
    .map(toSpan);
  return [...findTokens(text), ...framed, ...random];
}

/** `matchAll` copies its pattern, which costs more than a search that finds nothing. */
function findAll(pattern: RegExp, text: string): RegExpExecArray[] {
  return text.search(pattern) < 0 ? [] : [...text.matchAll(pattern)];
}

function toSpan(match: RegExpExecArray): Span {
  return { start: match.index, end: match.index + match[0].length };
}
