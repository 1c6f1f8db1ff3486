import { readdirSync, readFileSync } from "node:fs";
import { once } from "node:events";
import { request } from "node:http";
import { dirname, join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { afterAll, beforeAll, expect, test } from "vitest";
import {
  ADMIN,
  addPerson,
  describeOnEachDatabase,
  type Server,
  signIn,
  startServer,
} from "../support/server";

const filesNamed = (name: string) =>
  readdirSync("app", { recursive: true, encoding: "utf8" }).filter((file) => file.endsWith(name));
const pathOf = (file: string) =>
  join("/", dirname(file))
    .replace(/\/\(\w+\)/, "")
    .replace(/\[\w+\]/g, "999") || "/";

const routes = filesNamed("route.ts")
  .filter((file) => !file.includes("nextauth"))
  .flatMap((file) =>
    [...readFileSync(join("app", file), "utf8").matchAll(/export \D+? (GET|POST|PUT|PATCH|DELETE)\b/g)].map(
      ([, method]) => `${method} ${pathOf(file)}`,
    ),
  );

const OPEN = [
  "GET /api/health",
  "POST /api/v1/invitations/accept",
  "POST /api/v1/login",
  "POST /api/v1/login/poll",
];

describeOnEachDatabase("access", (database) => {
  let server: Server;
  beforeAll(async () => void (server = await startServer(database)));
  afterAll(() => server.dispose());

  /** The routes that let these headers past the access check. With no body, none of them changes anything. */
  async function reachable(headers: Record<string, string>, among = routes) {
    const reached = [];
    for (const route of among) {
      const [method, path] = route.split(" ");
      const { status } = await fetch(server.url + path, { method, headers });
      expect(status, route).toBeLessThan(500);
      if (status !== 401 && status !== 403) reached.push(route);
    }
    return reached.sort();
  }
  const bearer = (token: string) => ({ authorization: `Bearer ${token}` });
  const writes = routes.filter((route) => !route.startsWith("GET") && !OPEN.includes(route));

  test("strangers reach only health, invitations, login, sign-in and the recorder", async () => {
    expect(await reachable({})).toEqual(OPEN);
    expect(await reachable(bearer("not-a-token"))).toEqual(OPEN);
    const pages = [];
    for (const path of filesNamed("page.tsx").map(pathOf)) {
      const response = await fetch(server.url + path, { redirect: "manual" });
      if (!response.headers.get("location")?.startsWith("/sign-in")) pages.push(path);
    }
    expect(pages.sort()).toEqual(["/invite/999", "/sign-in"]);
    expect(await (await fetch(`${server.url}/hookline.mjs`)).text()).toBe(
      readFileSync("dist/hookline.mjs", "utf8"),
    );
  });

  test("each role changes only what it should", async () => {
    const forViewers = [
      "POST /api/v1/repos/999/backtest",
      "DELETE /api/v1/me/token",
      "DELETE /api/v1/tokens/999",
      "POST /api/v1/tokens",
    ];
    const viewer = await addPerson(server, "viewer");
    expect(viewer.machineToken).toBeUndefined();
    expect(await reachable({ cookie: viewer.cookie }, writes)).toEqual(forViewers.toSorted());
    const member = await addPerson(server, "member");
    expect(await reachable({ cookie: member.cookie }, writes)).toEqual(
      [
        ...forViewers,
        "POST /api/v1/events",
        "POST /api/v1/login/decision",
        "POST /api/v1/changes",
        "DELETE /api/v1/proposals/999",
        "POST /api/v1/events/999/mark",
        "POST /api/v1/suggestions/dismissal",
        "POST /api/v1/policies",
      ].sort(),
    );
  });

  test("a machine's token sends events and reads policy, even an admin's", async () => {
    const { machineToken } = await addPerson(server, "admin");
    const others = routes.filter((route) => !OPEN.includes(route) && route !== "DELETE /api/v1/me/token");
    expect(await reachable(bearer(machineToken), others)).toEqual([
      "GET /api/v1/me",
      "GET /api/v1/policies",
      "GET /api/v1/repos/999/layers",
      "GET /api/v1/repos/999/plugin",
      "GET /api/v1/repos/999/policy",
      "GET /api/v1/repos/999/settings",
      "POST /api/v1/events",
      "POST /api/v1/policies",
    ]);
  });

  test("another site cannot write with a session", async () => {
    const cookie = await signIn(server, ADMIN);
    expect(await reachable({ cookie, "sec-fetch-site": "same-site" }, writes)).toEqual([]);
    expect(await reachable({ cookie, origin: "http://other.example.com" }, writes)).toEqual([]);
    expect(await reachable({ cookie, origin: server.url }, writes)).toEqual(writes.toSorted());
  });

  test("a revoked token and a removed person stop at once", async () => {
    const person = await addPerson(server, "member");
    const { id } = (await server.get("/tokens", person.token)).rows.find(
      (token: any) => token.kind === "machine",
    );
    await server.request("DELETE", `/tokens/${id}`);
    expect(await server.request("GET", "/me", undefined, person.machineToken)).toEqual({
      status: 401,
      body: { error: expect.stringContaining("revoked") },
    });
    await server.request("DELETE", `/people/${person.id}`);
    expect(await reachable({ cookie: person.cookie })).toEqual(OPEN);
    expect(await reachable(bearer(person.token))).toEqual(OPEN);
    expect(await signIn(server, person)).toBe("");
  });

  test("a request that was begun before its sender's removal does not outlast it", async () => {
    const person = await addPerson(server, "member");
    const slow = request(`${server.url}/api/v1/tokens`, { method: "POST", headers: bearer(person.token) });
    const answered = once(slow, "response");
    slow.write('{"name":');
    await setTimeout(300);
    await server.request("DELETE", `/people/${person.id}`);
    slow.end('"late"}');
    expect((await answered)[0].resume().statusCode).toBe(401);
  });

  test("nobody but an admin revokes another's token", async () => {
    const { id } = await server.post("/tokens", { name: "script" });
    const { token } = await addPerson(server, "member");
    expect((await server.request("DELETE", `/tokens/${id}`, undefined, token)).status).toBe(404);
  });

  test("an invitation holds to its address, and cannot take over an account", async () => {
    const accept = (url: string, email: string) =>
      server.request(
        "POST",
        "/invitations/accept",
        { secret: url.split("/").at(-1), name: "N", email, password: "made-up password 2" },
        null,
      );
    const named = await server.post("/invitations", { email: "Named@Example.com", role: "viewer" });
    expect((await accept(named.url, "other@example.com")).status).toBe(400);
    expect((await accept(named.url, " NAMED@example.com")).status).toBe(200);
    const open = await server.post("/invitations", {});
    expect((await accept(open.url, ADMIN.email)).status).toBe(409);
    await server.request("DELETE", `/invitations/${open.id}`);
    expect((await accept(open.url, "late@example.com")).status).toBe(410);
  });

  test("a machine's login gives its token once, and only after approval", async () => {
    const { cookie, email } = await addPerson(server, "member");
    const decide = (code: string, isApproved: boolean) =>
      fetch(`${server.url}/api/v1/login/decision`, {
        method: "POST",
        headers: { cookie },
        body: JSON.stringify({ code, isApproved }),
      });
    const poll = (secret: string) => server.post("/login/poll", { secret }, null);
    const [first, second] = [
      await server.post("/login", { machine: "a" }, null),
      await server.post("/login", { machine: "b" }, null),
    ];
    expect(await poll(first.secret)).toEqual({ status: "pending" });
    await decide(first.code, true);
    await decide(second.code, false);
    expect(await poll(first.code)).toEqual({ status: "expired" });
    expect(await server.get("/me", (await poll(first.secret)).token)).toMatchObject({ email });
    expect(await poll(first.secret)).toEqual({ status: "expired" });
    expect((await decide(second.code, true)).status).toBe(410);
    expect(await poll(second.secret)).toEqual({ status: "denied" });
  });

  test("the last admin stays", async () => {
    const admins = (await server.get("/people")).rows.filter((person: any) => person.role === "admin");
    const self = admins.find((person: any) => person.email === ADMIN.email);
    for (const other of admins)
      if (other !== self) await server.patch(`/people/${other.id}`, { role: "member" });
    expect((await server.request("PATCH", `/people/${self.id}`, { role: "viewer" })).status).toBe(409);
    expect((await server.request("DELETE", `/people/${self.id}`)).status).toBe(409);
  });

  test("no token, password or invitation is stored as it is", async () => {
    const person = await addPerson(server, "member");
    const invitation = (await server.post("/invitations", {})).url.split("/").at(-1);
    const dump = await server.dump();
    expect(dump).toContain(person.email);
    for (const secret of [
      ADMIN.token,
      ADMIN.password,
      person.token,
      person.machineToken,
      person.password,
      invitation,
    ])
      expect(dump).not.toContain(secret);
  });
});
