import { afterAll, beforeAll, expect, test } from "vitest";
import { connectRepo } from "../support/recorded-session";
import { ADMIN, addPerson, describeOnOneDatabase, type Server, startServer } from "../support/server";

describeOnOneDatabase("the audit log", (database) => {
  let server: Server;
  beforeAll(async () => void (server = await startServer(database)));
  afterAll(() => server.dispose());

  const download = async (path: string) =>
    (
      await fetch(`${server.url}/api/v1${path}`, { headers: { authorization: `Bearer ${ADMIN.token}` } })
    ).text();

  /** What `work` adds to the log, oldest first. */
  async function logged(work: () => Promise<unknown>) {
    const { total } = await server.get("/audit");
    await work();
    const { rows } = await server.get("/audit?limit=1000");
    return rows.reverse().slice(total);
  }

  test("follows a person from invitation to removal, with their tokens", async () => {
    const email = "ann@example.com";
    const rows = await logged(async () => {
      const person = await addPerson(server, "member", "Ann");
      await server.request("DELETE", "/me/token", undefined, person.machineToken);
      await server.patch(`/people/${person.id}`, { role: "viewer" });
      await server.request("DELETE", `/people/${person.id}`);
      await server.request("DELETE", `/invitations/${(await server.post("/invitations", { email })).id}`);
    });
    expect(rows).toMatchObject([
      {
        action: "member.invited",
        email: ADMIN.email,
        token: "HOOKLINE_ADMIN_TOKEN",
        detail: { role: "member" },
      },
      { action: "member.joined", person: "Ann", detail: { email, through: "an invitation" } },
      { action: "token.created", person: "Ann", token: null, detail: { kind: "api" } },
      { action: "token.created", detail: { kind: "machine" } },
      { action: "token.revoked", token: "machine", detail: { owner: email } },
      { action: "member.role-changed", detail: { email, from: "member", to: "viewer" } },
      { action: "member.removed", detail: { email, tokensRevoked: 1 } },
      { action: "member.invited", detail: { email } },
      { action: "member.invitation-revoked", detail: { email } },
    ]);
  });

  test("has each version, proposal and export of a policy", async () => {
    const member = await addPerson(server, "member");
    const rows = await logged(async () => {
      const { id } = await connectRepo(server, { rules: [{ id: "git-force-push", stage: "log" }] });
      await server.patch(`/repos/${id}/rules/git-force-push`, { stage: "warn", reason: "Ready" });
      const change = { repos: [{ id }], change: { kind: "remove", id: "git-force-push" }, reason: "Noisy" };
      const [{ proposalId }] = (await server.post("/changes", change, member.token)).rows;
      await server.request("DELETE", `/proposals/${proposalId}`);
      for (const kind of ["settings", "policy", "plugin"]) await download(`/repos/${id}/${kind}`);
    });
    expect(rows).toMatchObject([
      { action: "policy.published", detail: { repository: "shop", version: 1 } },
      { action: "policy.published", token: "HOOKLINE_ADMIN_TOKEN", detail: { version: 2, reason: "Ready" } },
      { action: "policy.proposed", email: member.email, detail: { reason: "Noisy" } },
      { action: "policy.proposal-dropped", email: ADMIN.email },
      ...["settings", "policy", "plugin"].map((kind) => ({
        action: "export.policy",
        detail: { path: expect.stringContaining(kind) },
      })),
    ]);
  });

  test("has each CSV file, but not what was searched for", async () => {
    const rows = await logged(() => download("/events?format=csv&days=7&q=leaked-secret"));
    expect(rows.map(({ action, detail }: any) => [action, detail])).toEqual([
      ["export.csv", { path: "/events", filters: ["days=7", "q"] }],
    ]);
  });

  test("has nothing of a change that was refused, or of a read", async () => {
    const { id } = (await server.get("/people")).rows.find(({ email }: any) => email === ADMIN.email);
    const rows = await logged(async () => {
      expect((await server.request("PATCH", `/people/${id}`, { role: "viewer" })).status).toBe(409);
      expect((await server.request("POST", "/allowed-domains", { domains: ["gmail.com"] })).status).toBe(400);
      await download("/repos/999/policy");
      await server.get("/events");
    });
    expect(rows).toEqual([]);
  });

  test("is filtered by area, person, text and day, and its CSV file runs no formula", async () => {
    const { id } = await addPerson(server, "member", "=Bea");
    const actions = async (query: string) =>
      (await server.get(`/audit?${query}`)).rows.map(({ action }: any) => action);
    expect(await actions(`person=${id}`)).toEqual(["token.created", "token.created", "member.joined"]);
    expect(await actions(`person=${id}&area=member`)).toEqual(["member.joined"]);
    expect(await actions(`person=${id}&q=an%20invitation`)).toEqual(["member.joined"]);
    expect(await actions("q=%25")).toEqual([]);
    expect(await actions("to=2020-01-01")).toEqual([]);
    const lines = (await download(`/audit?person=${id}&area=member&format=csv`)).trim().split("\n");
    expect(lines).toEqual(["id,at,person,email,token,action,detail", expect.stringContaining(",'=Bea,")]);
  });
});
