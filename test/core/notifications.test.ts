import { once } from "node:events";
import { createServer } from "node:http";
import { request } from "node:https";
import fc from "fast-check";
import { HttpsProxyAgent } from "https-proxy-agent";
import { RequestFilteringHttpsAgent } from "request-filtering-agent";
import { afterEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { showInput } from "@/core/approval/show-input";
import { compileTeamPatterns } from "@/core/redaction";
import { findAddressProblem, mayConnect, showHost } from "@/features/notifications/addresses";
import { chooseAgent } from "@/features/notifications/choose-agent";
import { nextDigestAt } from "@/features/notifications/digest-time";
import { BODIES, collapse } from "@/features/notifications/message";
import { readAnswer } from "@/features/notifications/read-answer";

const seeded = { seed: 6, numRuns: 300 };

describe("a chat message", () => {
  const piece = fc.oneof(
    fc.constantFrom(
      "<!channel>",
      "@everyone",
      "<@123>",
      "```",
      "`",
      "&amp;",
      "\n",
      "😀",
      "\u202E",
      "<script>",
    ),
    fc.constantFrom("&", "`", "😀").map((char) => char.repeat(400)),
    fc.string({ unit: "binary" }),
  );
  const messages = fc
    .array(fc.array(piece, { maxLength: 6 }), { minLength: 1, maxLength: 40, size: "max" })
    .map((all) => all.map((pieces) => ({ lines: [`shop: ${pieces.join("")}`], path: "/a?b&c", data: {} })))
    .map((items) => ({ id: "", origin: "https://example.com", ...collapse("block", items.length, items) }));
  /** How many notices a text accounts for. */
  const tally = (text: string) =>
    text.split("\n").reduce((sum, line) => sum + Number(/^(?:and )?(\d+) /.exec(line)?.[1] ?? 1), 0);

  test("to Slack is plain text within 3,000 characters, and accounts for every notice", () => {
    fc.assert(
      fc.property(messages, (message) => {
        const body: any = BODIES.slack(message);
        const { type, text } = body.blocks[1].text;
        expect([type, body.mrkdwn, text.isWellFormed()]).toEqual(["plain_text", false, true]);
        expect(text.length).toBeLessThanOrEqual(3000);
        expect(body.text + text).not.toMatch(/[<>\u202E]|&(?!amp;|lt;|gt;)/);
        expect(body.blocks[0].text.text).toMatch(/^\*<https:\/\/example.com\/a\?b&amp;c\|[\w ]+>\*$/);
        expect(tally(text)).toBe(message.count);
      }),
      seeded,
    );
  });

  test("to Discord is one code block within 2,000 characters, and mentions nobody", () => {
    fc.assert(
      fc.property(messages, (message) => {
        const { content, allowed_mentions }: any = BODIES.discord(message);
        const parts = content.split("```");
        expect([parts.length, allowed_mentions, content.isWellFormed()]).toEqual([3, { parse: [] }, true]);
        expect(content.length).toBeLessThanOrEqual(2000);
        expect(tally(parts[1].trim())).toBe(message.count);
      }),
      seeded,
    );
  });
});

test.each([
  ["slack", 200, {}, "ok", { next: "done", waitSeconds: 0 }],
  ["slack", 429, { "retry-after": "30" }, "", { next: "retry", waitSeconds: 30 }],
  ["slack", 400, {}, "invalid_payload", { next: "drop", error: "It answered 400 (invalid_payload)." }],
  ["slack", 403, {}, "action_prohibited", { next: "stop" }],
  ["slack", 410, {}, "channel_is_archived", { next: "stop" }],
  ["slack", 500, {}, "<html>private</html>", { next: "retry", error: "It answered 500." }],
  ["discord", 429, {}, '{"retry_after":64.57,"global":false}', { next: "retry", waitSeconds: 64.57 }],
  [
    "discord",
    200,
    { "x-ratelimit-remaining": "0", "x-ratelimit-reset-after": "1.5" },
    "{}",
    { next: "done", waitSeconds: 1.5 },
  ],
  [
    "discord",
    200,
    { "x-ratelimit-remaining": "4", "x-ratelimit-reset-after": "9" },
    "{}",
    { waitSeconds: 0 },
  ],
  ["discord", 404, {}, "{}", { next: "stop" }],
  ["generic", 404, {}, "", { next: "retry" }],
  ["generic", 410, {}, "", { next: "stop" }],
  ["generic", 503, { "retry-after": "Fri, 31 Dec 2100 23:59:59 GMT" }, "", { waitSeconds: 86_400 }],
  ["generic", 429, { "retry-after": "soon" }, "", { next: "retry", waitSeconds: 0 }],
] as const)("%s answering %i with %o %s means %o", (format, status, headers, text, attempt) => {
  expect(readAnswer(format, { status, headers, text })).toMatchObject(attempt);
});

// These addresses are only data: nothing connects to them.
describe("the address guard", () => {
  test.each([
    ["hooks.slack.com", "hooks.slack.com"],
    ["10.0.0.5:8065", "10.0.0.5:8065"],
    ["eo4x9k2.m.example.net:8443", "….m.example.net:8443"],
  ])("shows %s as %s", (host, shown) => expect(showHost(new URL(`https://${host}/secret`))).toBe(shown));

  test.each([
    [true, true, "93.184.216.34 2606:2800:220:1::1"],
    [
      false,
      true,
      "127.0.0.1 127.9.9.9 ::1 10.0.0.5 172.16.0.1 192.168.1.1 100.64.0.1 fd12::1 ::ffff:10.0.0.5",
    ],
    [
      false,
      false,
      "169.254.0.1 ::ffff:169.254.0.1 fe80::1 0.0.0.0 :: 224.0.0.1 255.255.255.255 64:ff9b::a00:5 2002:a00:5::",
    ],
  ])("unlisted %s, listed %s: %s", (unlisted, listed, addresses) => {
    for (const address of addresses.split(" "))
      expect([mayConnect(address, false), mayConnect(address, true)], address).toEqual([unlisted, listed]);
  });

  test.each([
    "2130706433",
    "0x7f.1",
    "0177.0.0.1",
    "[::ffff:127.0.0.1]",
    "example.com@10.0.0.5",
    "10.0.0.6:1",
  ])("sees through %s", (host) =>
    expect(findAddressProblem(new URL(`https://${host}/x`), ["10.0.0.6"])).toContain("not a public"),
  );
});

test.each([
  ["2027-01-04T08:59:59Z", "UTC", "2027-01-04T09:00:00Z"],
  ["2027-01-04T09:00:00Z", "UTC", "2027-01-11T09:00:00Z"],
  ["2027-01-03T21:00:00Z", "Pacific/Auckland", "2027-01-10T20:00:00Z"],
  ["2027-03-10T00:00:00Z", "America/Los_Angeles", "2027-03-15T16:00:00Z"],
])("after %s, the digest in %s is at %s", (now, zone, next) => {
  expect(nextDigestAt(Date.parse(now), zone)).toEqual(new Date(next));
});

// The commands are only ever text.
describe("a call for approval", () => {
  const token = ["ghp", "a1B2".repeat(9)].join("_");
  const valuesOf = (input: object) => showInput(input)?.fields.map(({ value }) => value.replace(/\n */g, ""));

  test.each([
    [{ command: `GH_TOKEN=${token} gh pr list`, timeout: 5 }, ["GH_TOKEN=[redacted] gh pr list", "5"]],
    [{ password: "hunter2", user: "ann" }, ["[redacted]", "ann"]],
    [{ headers: { Authorization: "Bearer abc123def456" } }, ['{"Authorization": "Bearer [redacted]"}']],
    [{ args: ["--password", "hunter2", "-v"] }, ['["--password","[redacted]","-v"]']],
    [{}, []],
  ])("shows %o", (input, values) => expect(valuesOf(input)).toEqual(values));

  test("masks the team's own patterns", () => {
    const shown = showInput({ command: "use acme_abcdefgh" }, compileTeamPatterns(["acme_[a-z]{8}"]));
    expect(shown).toEqual({ fields: [{ name: "command", value: "use [redacted]" }], hasMasks: true });
  });

  test.each([
    ["a command under a mask", { command: 'PASSWORD="x$(touch unseen)" make' }],
    ["a command after a key's heading", { command: "echo '-----BEGIN PRIVATE KEY-----'; touch unseen" }],
    ["too much", { content: "x ".repeat(16_000) }],
    ["a NUL", { command: "echo \0" }],
    ["half a character", { command: "echo \ud800" }],
    ["deep nesting", JSON.parse(`${'{"a":'.repeat(5000)}1${"}".repeat(5000)}`)],
    ["no object", "text"],
    ["a path under a mask", { command: "DEPLOY_TOKEN=/q8Zk2Lm9Xv4Rt7Bn; rm -rf $DEPLOY_TOKEN" }],
  ])("with %s is not shown", (_, input) => expect(showInput(input)).toBeUndefined());

  test("never loses a character that a shell acts on", () => {
    const word = fc.constantFrom(
      ...`PASSWORD= --token " ' ; | $( ) \` a1b2c3 ${token} touch`.split(" "),
      " ",
      "\n",
    );
    const acting = (text: string) => text.replace(/[^\s"';|$()`]/g, "");
    fc.assert(
      fc.property(fc.array(word), (words) => {
        const shown = showInput({ command: words.join("") });
        fc.pre(shown !== undefined);
        expect(acting(shown.fields[0]!.value)).toBe(acting(words.join("")));
      }),
      seeded,
    );
  });
});

describe("with HTTPS_PROXY", () => {
  const SLACK = "https://hooks.slack.com/services/made-up";
  afterEach(() => void vi.unstubAllEnvs());

  function agentFor(url: string, proxy: string, exceptions = "", signal = new AbortController().signal) {
    for (const name of ["https_proxy", "HTTPS_PROXY"]) vi.stubEnv(name, proxy);
    for (const name of ["no_proxy", "NO_PROXY"]) vi.stubEnv(name, exceptions);
    return chooseAgent(new URL(url), false, signal);
  }

  test("a chat service is reached through a tunnel, which ends with the attempt", async () => {
    const proxy = createServer();
    onTestFinished(() => void proxy.close());
    await once(proxy.listen(0, "127.0.0.1"), "listening");
    const attempt = new AbortController();
    const agent = agentFor(
      SLACK,
      `http://ann:x@127.0.0.1:${(proxy.address() as any).port}`,
      "",
      attempt.signal,
    );
    // Checked first, so that nothing but the stand-in is ever called.
    expect(agent).toBeInstanceOf(HttpsProxyAgent);
    const failed = once(request(SLACK, { agent, signal: attempt.signal }).end(), "error");
    const [{ url, headers }, socket] = await once(proxy, "connect");
    expect([url, headers["proxy-authorization"]]).toEqual(["hooks.slack.com:443", `Basic ${btoa("ann:x")}`]);
    attempt.abort();
    await Promise.all([failed, once(socket.resume(), "end")]);
    socket.destroy();
  });

  test.each([
    ["https://chat.example.com/x", ""],
    ["https://hooks.slack.com.example.com/x", ""],
    ["https://hooks.slack.com@chat.example.com/x", ""],
    ["https://hooks.slack.com:8443/x", ""],
    [SLACK, ".slack.com"],
  ])("%s keeps the check of its address (NO_PROXY=%s)", (url, exceptions) => {
    expect(agentFor(url, "http://127.0.0.1:1", exceptions)).toBeInstanceOf(RequestFilteringHttpsAgent);
  });
});
