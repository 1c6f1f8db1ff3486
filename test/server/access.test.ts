import { once } from "node:events";
import { readFileSync } from "node:fs";
import { request } from "node:http";
import { setTimeout } from "node:timers/promises";
import { Validator } from "@seriousme/openapi-schema-validator";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { hasRole, type Role } from "@/core/roles";
import { filesNamed, filled, methodsOf, pages, routeFiles, routes, sourceOf } from "../support/app-routes";
import {
  ADMIN,
  addPerson,
  describeOnEachDatabase,
  requestAs,
  type Server,
  signIn,
  startServer,
} from "../support/server";

const bearer = (token: string) => ({ authorization: `Bearer ${token}` });

/* What is open to each of the least trusted callers. A new route joins one of these lists only on purpose. */
const OPEN_PAGES = ["/invite/{secret}", "/sign-in"];
const OPEN = [
  "GET /api/health",
  "POST /api/v1/invitations/accept",
  "POST /api/v1/login",
  "POST /api/v1/login/poll",
];
const FOR_MACHINES = [
  "DELETE /api/v1/approvals/{id}",
  "POST /api/v1/approvals",
  "POST /api/v1/approvals/{id}/poll",
  "DELETE /api/v1/me/token",
  "GET /api/v1/briefing",
  "GET /api/v1/me",
  "GET /api/v1/policies",
  "GET /api/v1/repos/{id}/layers",
  "GET /api/v1/repos/{id}/plugin",
  "GET /api/v1/repos/{id}/policy",
  "GET /api/v1/repos/{id}/settings",
  "POST /api/v1/events",
  "POST /api/v1/policies",
];
const VIEWERS_WRITES = [
  "DELETE /api/v1/me/data",
  "DELETE /api/v1/me/sessions",
  "DELETE /api/v1/me/token",
  "DELETE /api/v1/tokens/{id}",
  "PATCH /api/v1/me/account",
  "POST /api/v1/me/password",
  "POST /api/v1/repos/{id}/backtest",
  "POST /api/v1/tokens",
];
const MEMBERS_WRITES = [
  "POST /api/v1/approvals/{id}/decision",
  "POST /api/v1/webhooks",
  "PATCH /api/v1/webhooks/{id}",
  "DELETE /api/v1/webhooks/{id}",
  "POST /api/v1/webhooks/{id}/test",
  "DELETE /api/v1/proposals/{id}",
  "POST /api/v1/changes",
  "POST /api/v1/events",
  "POST /api/v1/events/{id}/mark",
  "POST /api/v1/login/decision",
  "POST /api/v1/policies",
  "POST /api/v1/suggestions/dismissal",
];

describe("every route", () => {
  let server: Server, description: any;
  beforeAll(async () => {
    server = await startServer();
    description = await server.get("/openapi.json");
  });
  afterAll(() => server.dispose());

  const operationOf = (route: string) => {
    const [method, path] = route.split(" ");
    return description.paths[path!]?.[method!.toLowerCase()];
  };
  const isWrite = (route: string) => !route.startsWith("GET") && !OPEN.includes(route);

  /** The routes that let these headers past the access check. None is sent a body. */
  async function reachable(headers: Record<string, string>, among = routes) {
    const reached: string[] = [];
    const endsCaller = (route: string) => Number(route === "DELETE /api/v1/me/token");
    for (const route of among.toSorted((a, b) => endsCaller(a) - endsCaller(b))) {
      const [method, path] = route.split(" ");
      const response = await fetch(server.url + filled(path!), { method, headers });
      await response.body?.cancel();
      expect(response.status, route).toBeLessThan(500);
      if (response.status !== 401 && response.status !== 403) reached.push(route);
    }
    return reached.sort();
  }

  async function openedPages(headers: Record<string, string>) {
    const opened = [];
    for (const { path } of pages) {
      const response = await fetch(server.url + filled(path), { headers, redirect: "manual" });
      const isRefused = /needs the \w+ role/.test(await response.text());
      expect(response.status, path).toBeLessThan(500);
      if (!isRefused && !response.headers.get("location")?.startsWith("/sign-in")) opened.push(path);
    }
    return opened.sort();
  }

  test("declares its access, and holds each kind of caller to it", async () => {
    expect(routeFiles.filter((file) => methodsOf(file).size === 0)).toEqual([]);
    expect(
      routes.filter((route) => !operationOf(route)?.["x-access"]),
      "not made with route()",
    ).toEqual([]);
    expect(
      pages
        .filter(({ access }) => !access)
        .map(({ path }) => path)
        .sort(),
      "no requireSignIn",
    ).toEqual(OPEN_PAGES);
    expect(
      filesNamed(/\.tsx?$/).filter((file) => sourceOf(file).includes('"use server"')),
      "a server action",
    ).toEqual([]);

    const [viewer, member, admin, removed] = [
      await addPerson(server, "viewer"),
      await addPerson(server, "member"),
      await addPerson(server, "admin"),
      await addPerson(server, "admin"),
    ];
    await server.request("DELETE", `/people/${removed.id}`);
    const ci = await server.post("/tokens", { name: "ci", kind: "ci" });
    const callers: [string, Record<string, string>, Role?, string?][] = [
      ["stranger", {}],
      ["unknown token", bearer("not-a-token")],
      ["removed person", { cookie: removed.cookie }],
      ["removed person's API token", bearer(removed.token)],
      ["removed person's machine", bearer(removed.machineToken)],
      ["viewer", { cookie: viewer.cookie }, "viewer", "session"],
      ["viewer's API token", bearer(viewer.token), "viewer", "api"],
      ["member", { cookie: member.cookie }, "member", "session"],
      ["member's machine", bearer(member.machineToken), "member", "machine"],
      ["CI token", bearer(ci.token), "member", "machine"],
      ["admin's machine", bearer(admin.machineToken), "admin", "machine"],
      ["admin", { cookie: admin.cookie }, "admin", "session"],
    ];
    const reached: Record<string, string[]> = {};
    for (const [name, headers, role, credential] of callers) {
      const mayCall = (route: string) => {
        const { "x-access": access, security } = operationOf(route);
        return (
          access === "anyone" ||
          (role && hasRole(role, access) && security.some((way: object) => credential! in way))
        );
      };
      const mayOpen = pages.filter(
        ({ access }) => !access || (credential === "session" && hasRole(role!, access as Role)),
      );
      expect.soft(await openedPages(headers), name).toEqual(mayOpen.map(({ path }) => path).sort());
      reached[name] = await reachable(headers);
      expect.soft(reached[name], name).toEqual(routes.filter(mayCall).sort());
    }

    expect.soft(reached.stranger).toEqual(OPEN.toSorted());
    expect.soft(reached["admin's machine"]).toEqual([...OPEN, ...FOR_MACHINES].sort());
    expect.soft(reached.viewer!.filter(isWrite)).toEqual(VIEWERS_WRITES.toSorted());
    expect.soft(reached.member!.filter(isWrite)).toEqual([...VIEWERS_WRITES, ...MEMBERS_WRITES].sort());
    expect(viewer.machineToken).toBeUndefined();
    expect(await (await fetch(`${server.url}/hookline.mjs`)).text()).toBe(
      readFileSync("dist/hookline.mjs", "utf8"),
    );
  });

  test("answers a malformed or unknown address with an error that says so", async () => {
    const cookie = await signIn(server, ADMIN);
    const ask = async (path: string, accept = "*/*") => {
      const response = await fetch(server.url + path, { headers: { cookie, accept } });
      return [response.status, await response.text()];
    };
    const error = expect.stringMatching(/^\{"error":".+"\}$/);
    for (const bad of ["%ff", "%", "%E0%A4%A", "a%00"]) {
      expect(await ask(`/api/v1/sessions/${bad}`), bad).toEqual([400, error]);
      for (const page of ["/sessions", "/policy", "/invite", "/_next/static"])
        expect(await ask(`${page}/${bad}`, "text/html"), page).toEqual([400, expect.stringMatching(/^This/)]);
    }
    for (const path of [
      "/api",
      "/api/v2/events",
      "/api/v1/nope",
      "/api/v1/repos/1/nope",
      "/api/v1/sessions/%25ff",
    ])
      expect(await ask(path), path).toEqual([404, error]);
    expect(await ask("/api/v1/nope", "text/html")).toEqual([404, error]);
    expect((await ask("/sessions/%25ff", "text/html"))[0]).toBe(200);
  });

  test("refuses a write that another site makes with a session", async () => {
    const cookie = await signIn(server, ADMIN);
    const writes = routes.filter(isWrite);
    expect(await reachable({ cookie, "sec-fetch-site": "same-site" }, writes)).toEqual([]);
    expect(await reachable({ cookie, origin: "http://other.example.com" }, writes)).toEqual([]);
    expect(await reachable({ cookie, origin: "null" }, writes)).toEqual([]);
    expect(await reachable({ cookie, origin: server.url }, writes)).toEqual(
      await reachable({ cookie }, writes),
    );
  });

  test("is in a valid OpenAPI description, with its own schemas", async () => {
    expect(await new Validator().validate(description)).toEqual({ valid: true });
    const ids = routes.map((route) => operationOf(route).operationId);
    expect(new Set(ids).size).toBe(routes.length);
    for (const route of routes) {
      const inPath = operationOf(route).parameters.filter((each: any) => each.in === "path" && each.required);
      expect(inPath.map(({ name }: any) => `{${name}}`).sort(), route).toEqual(
        (route.match(/\{\w+\}/g) ?? []).sort(),
      );
    }
    expect(
      operationOf("PATCH /api/v1/repos/{id}/rules/{rule}").requestBody.content["application/json"].schema,
    ).toMatchObject({
      required: ["stage", "reason"],
      properties: { stage: { enum: ["off", "log", "warn", "ask", "block"] } },
    });
    const commands = operationOf("GET /api/v1/commands");
    expect(commands.parameters).toContainEqual(
      expect.objectContaining({ name: "from", in: "query", required: false }),
    );
    expect(
      commands.responses[200].content["application/json"].schema.properties.rows.items.properties,
    ).toHaveProperty("runs");
  });
});

describeOnEachDatabase("access", (database) => {
  let server: Server;
  beforeAll(async () => void (server = await startServer(database)));
  afterAll(() => server.dispose());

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
    expect((await requestAs(server, person.cookie, "GET", "/me")).status).toBe(401);
    expect((await server.request("GET", "/me", undefined, person.token)).status).toBe(401);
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
