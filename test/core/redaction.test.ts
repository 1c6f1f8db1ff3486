import fc from "fast-check";
import * as v from "valibot";
import { describe, expect, test } from "vitest";
import { EVENT_LIMITS, eventSchema, type HookEvent } from "@/core/events/schema";
import { redact, redactEvent } from "@/core/redaction";

// Every secret here is made up, and joined from parts so that scanners leave the repository alone.
const body = (length: number) => "aB3dE5gH7jK9mN1pQ2rS4tU6vW8xY0z".repeat(5).slice(0, length);
const hex = (length: number) => "0a1b2c3d4e5f6789".repeat(5).slice(0, length);
const PASSWORD = ["hunter", "2!x"].join("");

const TOKENS = [
  ["gh", "p_", body(36)],
  ["github", "_pat_", body(60)],
  ["gl", "pat-", body(20)],
  ["sk", "-ant-api03-", body(80)],
  ["sk", "_live_", body(24)],
  ["AK", "IA", "ABCDEFGH23456789"],
  ["AI", "za", body(35)],
  ["xo", "xb-", "123456789012-", body(24)],
  ["np", "m_", body(36)],
  ["h", "f_", body(34)],
  ["S", "G.", body(22), ".", body(43)],
  ["ey", "J", body(20), ".eyJ", body(30), ".", body(43)],
  ["hv", "s.", body(24)],
  ["hook", "line_", body(43)],
  [body(15), "/", body(24)],
].map((parts) => parts.join(""));

/** `§` stands for the secret. */
const FRAMES = [
  "export DB_PASSWORD=§ && npm start",
  'PGPASSWORD="§" psql -h db',
  "MYSQL_PWD='§' mysql shop",
  "docker run -e API_KEY=§ shop",
  'curl -H "Authorization: Bearer §" https://api.example.com',
  "curl -H 'authorization: Basic §' https://api.example.com",
  "curl -H 'X-Api-Key:§' https://api.example.com",
  "curl -su admin:§ https://api.example.com",
  "curl 'https://api.example.com/items?access_token=§&page=2'",
  `curl -d '{"user":"ann","password":"§"}' localhost`,
  'curl -d "{\\"clientSecret\\": \\"§\\"}" localhost',
  "psql postgres://shop:§@db.example.com:5432/shop",
  "redis-cli -u redis://:§@cache:6379",
  "git clone https://ann:§@example.com/acme/shop.git",
  "deploy --token § --prod",
  "deploy --client-secret=§ --prod",
  "keytool -list -storepass §",
  "mysql -u root -p§ shop",
  `ssh db "mysqldump -u root -p'§' shop"`,
  "sshpass -p § ssh host",
  "docker login -u ann -p § registry.example.com",
  "echo § | docker login -u ann --password-stdin",
  "redis-cli -h cache -a § ping",
  "openssl pkcs12 -export -passout pass:§",
  "aws configure set aws_secret_access_key §",
  "npm config set //registry.example.com/:_authToken §",
  "gh secret set DEPLOY --body '§'",
  `psql -c "ALTER USER shop WITH PASSWORD '§'"`,
  "sqlcmd 'Server=db;User Id=sa;Password=§;'",
  "kubectl create secret generic db --from-literal=password=§",
  "java -Dspring.datasource.password=§ -jar shop.jar",
  "password: §",
  "STRIPE_KEY=§ TOKEN_TTL=3600000ms npm start",
  "export TOKEN_GITHUB=§",
  "<password>§</password>",
  "redis-server --requirepass §",
  "lftp -u ann,§ host",
  "echo ${TOKEN:-§}",
  "curl 'https://api.example.com/?a=1&b=2' -u ann:§",
  "curl -x ann:§@proxy.example.com:3128 https://example.com",
  "curl -H apikey:§ localhost",
  "node -e \"connect({user:'ann',password:'§'})\"",
  "python -c \"requests.get(url, auth=('ann', '§'))\"",
  "php -r \"define('DB_PASSWORD', '§');\"",
  `aws ecs run-task --overrides '{"name":"DB_PASSWORD","value":"§"}'`,
  "aws cloudformation deploy --parameters ParameterKey=DBPassword,ParameterValue=§ --region eu-west-1",
  '<add key="ApiKey" value="§" />',
  "ConvertTo-SecureString '§' -AsPlainText -Force",
  "mysqladmin -u root password §",
  "snmpwalk -v3 -u ann -A § host",
  "xfreerdp /u:ann /p:§ /v:host",
  "net user ann § /add",
  "nmcli dev wifi connect Office password §",
  "htpasswd -nbB ann §",
  "htpasswd -bc users ann §",
  "mc alias set store https://store.example.com ann §",
  "pulumi config set db § --secret",
  "security unlock-keychain -p § build.keychain",
  "vault operator unseal §",
  "java -jar app.jar jdbc:oracle:thin:ann/§@db:1521/shop",
  "echo 'db:5432:shop:ann:§' > ~/.pgpass",
  "API_TOKEN ?= §",
  "error: the password is §",
];

const READABLE = [
  `git show ${hex(40)}`,
  `docker pull shop@sha256:${hex(64)}`,
  `echo sha512-${body(86)}==`,
  "kubectl logs job/123e4567-e89b-12d3-a456-426614174000",
  "cat src/components/CheckoutPaymentMethodSelector2/index.tsx",
  'git commit -m "auth: refresh the token before it expires"',
  'git commit -m "password: fix the reset link"',
  'grep -rn "password=" src',
  "npm run test:auth:unit",
  'curl -H "Authorization: Bearer $TOKEN" https://api.example.com',
  "TOKEN=$(cat token.txt) npm start",
  "psql postgres://shop:${PASSWORD}@db/shop",
  "GOOGLE_APPLICATION_CREDENTIALS=./key.json TOKEN_TTL=3600 npm start",
  "docker login --password-stdin registry.example.com",
  "docker run -p 8080:80 -u 1000:1000 shop",
  "mkdir -p build && mysql -P 3306 -p shop",
  "curl http://localhost:4873/@acme/shop",
  "git clone ssh://git@example.com/acme/shop.git",
  "aws s3api get-object --key reports/2026/01/summary.csv out.csv",
  "llm --max-tokens 4000",
  `git commit -m "add the password 'reset' page"`,
  "SSH_KEY=~/.ssh/id_ed25519 CACHE_KEY=build-2026 PWD=/home/dev make",
  "src/token.ts:12:3 - error TS2322",
  "node -e 'const token = getToken()'",
  `docker pull shop:v1.2.3@sha256:${hex(64)}`,
  "npm install old@npm:lodash4@4.17.21",
  "docker run auth:v1.20.3-alpine",
  "docker run -v /data:/data -p 127.0.0.1:5432:5432 postgres",
  "aws secretsmanager get-secret-value --secret-id prod/shop/db",
  "aws iam get-role arn:aws:secretsmanager:eu-west-1:123456789012:secret:shop-Ab12Cd34",
  "git checkout feature-SHOP-1234-add-the-2nd-factor-to-the-sign-in-page",
  `grep toolu_01${body(22)} events.jsonl`,
  'git commit -m "fix: the token is refreshed after 30s"',
  "curl -sS https://example.com -o page.html && ls -a src",
];

describe("redact", () => {
  test.each(TOKENS)("masks the token %s", (token) => {
    expect(redact(`echo ${token} done`)).toBe("echo [redacted] done");
  });

  test.each(FRAMES)("masks only the secret in %s", (frame) => {
    expect(redact(frame.replace("§", PASSWORD))).toBe(frame.replace("§", "[redacted]"));
  });

  test.each(READABLE)("leaves %s as it is", (text) => {
    expect(redact(text)).toBe(text);
  });

  test("masks a private key, whole or cut off", () => {
    const begin = ["-----BEGIN RSA", "PRIVATE KEY-----"].join(" ");
    expect(redact(`${begin}\nabc\ndef\n-----END RSA`)).toBe(`${begin}[redacted]-----END RSA`);
    expect(redact(`${begin}\nabc`)).toBe(`${begin}[redacted]`);
  });

  test("changes nothing the second time", () => {
    const pieces = [
      ...FRAMES.flatMap((frame) => frame.split("§")),
      ...TOKENS,
      PASSWORD,
      " ",
      '"',
      "'",
      "\\",
      "@",
    ];
    fc.assert(
      fc.property(fc.array(fc.constantFrom(...pieces), { maxLength: 8 }), (parts) => {
        const once = redact(parts.join(""));
        expect(redact(once)).toBe(once);
      }),
      { seed: 1, numRuns: 3000 },
    );
  });

  test.each([
    "a",
    "aB3",
    "token=$",
    "token='",
    "://a:",
    "mysql ",
    "eyJ-",
    "echo x ",
    "key=1a",
    "set a_b ",
    "a+",
    "mysql -p'",
    "name: a value: ",
    "token is ",
    "a:1@",
    " a:5432:",
  ])("gets through a megabyte of %j", (unit) => {
    expect(redact(unit.repeat(1_000_000 / unit.length))).not.toBe("");
  });
});

describe("redactEvent", () => {
  const callEvent = (call: Partial<HookEvent["call"]>, rest = {}): HookEvent => ({
    id: hex(32),
    at: 1,
    kind: "call",
    session: body(40),
    agent: "claude-code",
    repo: { key: "example.com/acme/shop", name: "shop" },
    folder: "",
    call: { tool: "Bash", ...call },
    ...rest,
  });

  test("leaves a harmless event as it is", () => {
    const event = callEvent({ target: "npm test", facts: { commands: [["npm", "test"]] } });
    expect(redactEvent(event)).toStrictEqual(event);
  });

  test.each([
    [
      ["deploy", "--password", "x", "--prod"],
      ["deploy", "--password", "[redacted]", "--prod"],
    ],
    [
      ["deploy", "--password", `it's "x" y`],
      ["deploy", "--password", "[redacted]"],
    ],
    [
      ["mysql", "-px", "shop"],
      ["mysql", "-p[redacted]", "shop"],
    ],
    [
      ["curl", "-H", "Authorization: Bearer x", "host"],
      ["curl", "-H", "Authorization: Bearer [redacted]", "host"],
    ],
  ])("reads the arguments %j together", (words, expected) => {
    expect(redactEvent(callEvent({ facts: { commands: [words] } })).call?.facts?.commands).toEqual([
      expected,
    ]);
  });

  test("masks the line's secret where a variable or the output repeats it", () => {
    const event = callEvent(
      { target: `TOKEN=${PASSWORD}; curl host/$TOKEN`, facts: { commands: [["curl", `host/${PASSWORD}`]] } },
      { kind: "outcome", outcome: { status: "failed", excerpt: `404 for /${PASSWORD}` } },
    );
    expect(JSON.stringify(redactEvent(event))).not.toContain(PASSWORD);
  });

  test("masks a token in every text field", () => {
    const text = TOKENS[0]!;
    const run = { family: text, check: { kind: "test" as const, folder: text, selection: [text] } };
    const facts = { commands: [[text]], reads: [text], writes: [text], builtins: [text], inputKeys: [text] };
    const names = [
      "detail",
      "session",
      "turn",
      "agent",
      "agentVersion",
      "folder",
      "branch",
      "permissionMode",
      "model",
    ];
    const event = callEvent(
      { id: text, tool: text, facts, runs: [run], matches: [{ rule: text, stage: "log" }] },
      {
        ...Object.fromEntries(names.map((name) => [name, text])),
        subagent: { id: text, type: text },
        repo: { key: text, name: text },
        problems: [text],
        outcome: { status: "failed", rule: text, namedPaths: [text], excerpt: text, errorClass: text },
      },
    );
    expect(JSON.stringify(redactEvent(event))).not.toContain(text);
  });

  test("stays within the limits, says what was cut, and holds only storable text", () => {
    const target = `\0 \uD800 ${"token=x ".repeat(EVENT_LIMITS.command / 8 - 1)}`;
    const event = redactEvent(callEvent({ target, facts: { reads: Array(150).fill("a") } }));
    expect(v.is(eventSchema, event)).toBe(true);
    expect(event.call?.facts?.isCut).toBe(true);
    expect(event.call?.target).toMatch(/^\uFFFD \uFFFD token=\[redacted\]/);
    expect(redactEvent(event)).toEqual(event);
  });
});

test.each([
  ["P=Mk9xyzzy; mysql -uroot -p$P", "P=[redacted]; mysql -uroot -p$P"],
  ["PGPASSWORD=Mk9'$$'zzy psql", "PGPASSWORD=[redacted] psql"],
  ["echo -n 'admin:Mk9xyzzy' | base64", "echo -n 'admin:[redacted]' | base64"],
  ["echo Mk9xyzzy > ~/.vault-token", "echo [redacted] > ~/.vault-token"],
  [
    "kubectl create secret generic a --from-literal=db=Mk9xyzzy",
    "kubectl create secret generic a --from-literal=db=[redacted]",
  ],
  ["PORT=8080; ssh -p $PORT host"],
  ["docker run --name mongo -p 27017:27017 mongo"],
  ["echo 'PASS: build'"],
  ["PWD=/Users/Dev/Shop ls"],
])("reads %j by what surrounds its values", (line, kept = line) => {
  expect(redact(line)).toBe(kept);
});
