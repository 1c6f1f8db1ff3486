import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { afterAll, beforeAll, describe, expect, inject, onTestFinished, test } from "vitest";
import {
  ADMIN,
  addPerson,
  cookiesOf,
  describeOnOneDatabase,
  HEADLESS,
  postAuthForm,
  requestAs,
  type Server,
  signIn,
  spawnServe,
  startServer,
} from "../support/server";

const attempt = (
  server: { url: string },
  email: string,
  password: string,
  headers?: Record<string, string>,
) => postAuthForm(server, "callback/credentials", { email, password }, headers);

const from = (address: string) => ({ "x-forwarded-for": address });

/** How many of `count` simultaneous requests got each status. */
async function burst(count: number, send: (index: number) => Promise<{ status: number }>) {
  const tally: Record<number, number> = {};
  for (const { status } of await Promise.all(Array.from({ length: count }, (_, index) => send(index))))
    tally[status] = (tally[status] ?? 0) + 1;
  return tally;
}

describeOnOneDatabase("passwords and sessions", (database) => {
  let server: Server;
  beforeAll(async () => void (server = await startServer(database)));
  afterAll(() => server.dispose());
  const statusOf = async (cookie: string) => (await requestAs(server, cookie, "GET", "/me")).status;

  test("a change of password needs the old one, and signs out only the other browsers", async () => {
    const person = await addPerson(server, "viewer");
    const other = await signIn(server, person);
    const change = (current: string, password: string) =>
      requestAs(server, person.cookie, "POST", "/me/password", { current, password });
    expect(await change("wrong", "a new made-up password")).toMatchObject({ status: 400 });
    expect((await change(person.password, "short")).body.error).toContain("at least 8");
    expect(await statusOf(other)).toBe(200);
    expect((await change(person.password, "a new made-up password")).status).toBe(200);
    expect([await statusOf(person.cookie), await statusOf(other)]).toEqual([200, 401]);
    expect(await signIn(server, person)).toBe("");
    expect(await statusOf(await signIn(server, { ...person, password: "a new made-up password" }))).toBe(200);
  });

  test("signing out ends that session, even for a copy of its cookie", async () => {
    const [first, second] = [await signIn(server, ADMIN), await signIn(server, ADMIN)];
    await postAuthForm(server, "signout", {}, { cookie: first });
    expect([await statusOf(first), await statusOf(second)]).toEqual([401, 200]);
  });

  test("the console resets a password while the server runs", async () => {
    const reset = (email: string) =>
      promisify(execFile)(
        process.execPath,
        ["bin/hookline.mjs", "reset-password", email, "--json", "--data", server.dataFolder],
        {
          env: { PATH: process.env.PATH, ...server.env } as NodeJS.ProcessEnv,
        },
      );
    const person = await addPerson(server, "member");
    const { password } = JSON.parse((await reset(person.email.toUpperCase())).stdout);
    expect(await statusOf(person.cookie)).toBe(401);
    expect(await signIn(server, person)).toBe("");
    expect(await statusOf(await signIn(server, { ...person, password }))).toBe(200);
    expect((await server.get("/audit?q=reset")).rows).toMatchObject([
      { person: null, detail: { email: person.email } },
    ]);
    await expect(reset("nobody@example.com")).rejects.toMatchObject({
      code: 1,
      stderr: expect.stringContaining("Nobody has"),
    });
  });

  test("a forged address gains no guesses, and a stranger cannot lock out a person's own browser", async () => {
    const { email, password } = await addPerson(server, "member");
    const cookie = cookiesOf(await attempt(server, email, password)).find((each) =>
      each.startsWith("hookline.browser"),
    )!;
    expect(await burst(13, (index) => attempt(server, email, "guess", from(`192.0.2.${index}`)))).toEqual({
      401: 10,
      429: 3,
    });
    expect(server.output()).toContain("set HOOKLINE_TRUSTED_PROXIES");
    const refused = await attempt(server, email, password, { cookie: `${cookie}x` });
    expect(refused.status).toBe(429);
    expect(Number(refused.headers.get("retry-after"))).toBeLessThanOrEqual(300);
    expect((await attempt(server, email, password, { cookie })).status).toBe(200);
    const anothersCookie = cookiesOf(await attempt(server, ADMIN.email, ADMIN.password)).find((each) =>
      each.startsWith("hookline.browser"),
    )!;
    expect((await attempt(server, email, password, { cookie: anothersCookie })).status).toBe(429);

    await server.inspect((query) =>
      query("UPDATE rate_limits SET expires_at = expires_at - interval '5 minutes'"),
    );
    expect((await attempt(server, email, password)).status).toBe(200);
  });
});

describe.skipIf(!inject("postgresSocketFolder"))("two replicas", () => {
  test("share one limit", async () => {
    const server = await startServer("postgres", { ...HEADLESS, HOOKLINE_SECRET: "a-made-up-shared-secret" });
    const replica = spawnServe(["--port", "0"], server.env);
    try {
      const both = [server, { url: await replica.ready }];
      expect(await burst(12, (index) => attempt(both[index % 2]!, ADMIN.email, "guess"))).toEqual({
        401: 10,
        429: 2,
      });
    } finally {
      replica.child.kill();
      await Promise.all([replica.exited, server.dispose()]);
    }
  });
});

test("the log names a proxy that the list of trusted ones misses", async () => {
  const server = await startServer("embedded", { HOOKLINE_TRUSTED_PROXIES: "10.0.0.0/8" });
  onTestFinished(() => server.dispose());
  await fetch(`${server.url}/api/health`, { headers: from("192.0.2.1") });
  await expect.poll(server.output).toMatch(/"proxy":"127\.0\.0\.1".*set HOOKLINE_TRUSTED_PROXIES/);
});

describe("behind a trusted proxy", () => {
  let server: Server;
  beforeAll(
    async () =>
      void (server = await startServer("embedded", {
        ...HEADLESS,
        HOOKLINE_TRUSTED_PROXIES: "loopback, 10.0.0.0/8",
      })),
  );
  afterAll(() => server.dispose());
  const post = (path: string, body: object, address: string) =>
    fetch(`${server.url}/api/v1${path}`, {
      method: "POST",
      headers: from(address),
      body: JSON.stringify(body),
    });

  test.for<[string, (index: number) => string, string]>([
    ["it puts before its address", (index) => `198.51.100.${index}, 192.0.2.1, 10.1.1.1`, "192.0.2.2"],
    ["its port", (index) => `192.0.2.3:${4000 + index}`, "192.0.2.4:4000"],
    ["its place in an IPv6 /64", (index) => `[2001:db8:0:1::${index}]:4000`, "2001:db8:0:2::1"],
  ])("login starts are limited by client, whatever %s", async ([, address, neighbour]) => {
    expect(await burst(62, (index) => post("/login", { machine: "m" }, address(index)))).toEqual({
      200: 60,
      429: 2,
    });
    expect((await post("/login", { machine: "m" }, neighbour)).status).toBe(200);
  });

  test("guesses at an invitation are limited, on its page too", async () => {
    const guess = { secret: "guess", name: "N", email: "n@example.com", password: "made-up password" };
    expect(await burst(52, () => post("/invitations/accept", guess, "192.0.2.9"))).toEqual({
      410: 50,
      429: 2,
    });
    expect(
      await (await fetch(`${server.url}/invite/guess`, { headers: from("192.0.2.9") })).text(),
    ).toContain("Too many attempts");
  });

  test("guesses at one account from many addresses are limited, whether or not it exists", async () => {
    expect(
      await burst(32, (index) => attempt(server, "nobody@example.com", "guess", from(`203.0.113.${index}`))),
    ).toEqual({ 401: 30, 429: 2 });
  });

  test("cookies are secure and HSTS is sent over HTTPS, and only then", async () => {
    const secure = await attempt(server, ADMIN.email, ADMIN.password, { "x-forwarded-proto": "https" });
    expect(secure.headers.get("strict-transport-security")).toBe("max-age=31536000");
    expect(cookiesOf(secure)).toContainEqual(expect.stringMatching(/^__Host-hookline\.session-token=/));
    for (const cookie of secure.headers.getSetCookie())
      expect(cookie).toMatch(/^(?=.*; Secure)(?=.*; HttpOnly)(?=.*; SameSite)/);
    const plain = await attempt(server, ADMIN.email, ADMIN.password);
    expect(plain.headers.has("strict-transport-security")).toBe(false);
    expect(plain.headers.getSetCookie().join()).not.toContain("Secure");
  });

  test("sign-in takes no large body and no text for the log", async () => {
    expect((await attempt(server, ADMIN.email, "x".repeat(20_000))).status).toBe(413);
    expect((await postAuthForm(server, "_log", { level: "error", code: "PLANTED" })).status).toBe(404);
    expect(server.output()).not.toContain("PLANTED");
  });

  test.for(["/sign-in", "/no-such-page"])(
    "every script of %s has a nonce that is new each time",
    async (path) => {
      const nonces = new Set();
      for (const _visit of [1, 2]) {
        const response = await fetch(server.url + path, {
          headers: { "content-security-policy": "script-src 'nonce-chosen'" },
        });
        const [, nonce] = /script-src 'nonce-([^']{22,})' 'strict-dynamic';/.exec(
          response.headers.get("content-security-policy")!,
        )!;
        const scripts = (await response.text()).match(/<script[^>]*>/g)!;
        expect(scripts.filter((script) => !script.includes(`nonce="${nonce}"`))).toEqual([]);
        nonces.add(nonce);
      }
      expect(nonces.size).toBe(2);
    },
  );
});

test.for<[Record<string, string>, string, string?]>([
  [{ HOOKLINE_TRUSTED_PROXIES: "everyone" }, "HOOKLINE_TRUSTED_PROXIES: Expected addresses"],
  [{ HOOKLINE_GITHUB_CLIENT_ID: "id" }, "also set HOOKLINE_GITHUB_CLIENT_SECRET"],
  [{ HOOKLINE_OIDC_CLIENT_ID: "id" }, "also set HOOKLINE_OIDC_ISSUER"],
  [{ HOOKLINE_OIDC_ISSUER: "http://id.example.com" }, "Expected an https:// address"],
  [
    { HOOKLINE_GITHUB_CLIENT_ID: "id", HOOKLINE_GITHUB_CLIENT_SECRET: "s" },
    "also set HOOKLINE_URL",
    "0.0.0.0",
  ],
])("%j stops the start with: %s", async ([env, message, host = "127.0.0.1"]) => {
  expect(await spawnServe(["--port", "0", "--host", host], env).exited).toEqual({
    code: 1,
    output: expect.stringContaining(message),
  });
});
