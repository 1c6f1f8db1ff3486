import { randomUUID } from "node:crypto";
import { afterAll, beforeAll, expect, test } from "vitest";
import { asBrowser } from "../support/approvals";
import { newRepo, newSession } from "../support/events";
import { startReceiver } from "../support/receiver";
import {
  ADMIN,
  addPerson,
  describeOnOneDatabase,
  type Server,
  signIn,
  spawnServe,
  startServer,
} from "../support/server";

describeOnOneDatabase("an approval request", (database) => {
  let server: Server, replica: ReturnType<typeof spawnServe> | undefined;
  let owner: Awaited<ReturnType<typeof addPerson>>, browser: ReturnType<typeof asBrowser>;
  const repo = newRepo();

  beforeAll(async () => {
    server = await startServer(database);
    owner = await addPerson(server, "member");
    // On Postgres, the machine talks to one replica and the person to another.
    if (database === "postgres")
      replica = spawnServe(["--port", "0", "--data", server.dataFolder], server.env);
    browser = asBrowser((await replica?.ready) ?? server.url, owner.cookie);
  });
  afterAll(async () => {
    replica?.child.kill();
    await replica?.exited;
    await server.dispose();
  });

  function ask(fields: object = {}, token = owner.machineToken) {
    const call = {
      cwd: "/shop",
      fields: [{ name: "command", value: "make\nwhole-call-marker" }],
      rules: [],
      hasMasks: false,
    };
    const request = {
      id: randomUUID(),
      session: "one",
      repo,
      tool: "Bash",
      call,
      waitSeconds: 60,
      ...fields,
    };
    return server.request("POST", "/approvals", request, token);
  }
  const open = async (fields?: object) => (await ask(fields)).body.id;
  const poll = async (id: string) =>
    (await server.post(`/approvals/${id}/poll`, {}, owner.machineToken)).status;
  const withdraw = (id: string) =>
    server.request("DELETE", `/approvals/${id}`, undefined, owner.machineToken);

  test("is decided once, for that request alone, and audited", async () => {
    const [id, twin] = [await open(), await open()];
    const answers = await Promise.all(
      ["allow", "deny", "allow", "deny"].map((each) => browser.decide(id, each)),
    );
    const [won, ...lost] = answers.sort((a, b) => a.status - b.status);
    expect([won!.status, ...lost.map(({ status }) => status)]).toEqual([200, 409, 409, 409]);
    expect([await poll(id), await poll(twin)]).toEqual([won!.body.status, "pending"]);
    expect((await withdraw(id)).body.status).toBe(won!.body.status);
    expect((await ask({ id })).status).toBe(409);
    expect((await withdraw(twin)).body.status).toBe("withdrawn");
    expect((await browser.decide(twin, "allow")).status).toBe(409);
    expect((await server.get("/audit?area=approval")).rows).toMatchObject([
      { action: `approval.${won!.body.status}`, detail: { id, tool: "Bash", repo: "shop" } },
    ]);
  });

  test("is seen and decided only by its owner, signed in", async () => {
    const id = await open();
    const admin = asBrowser(server.url, await signIn(server, ADMIN));
    const decide = (token: string | null) =>
      server.request("POST", `/approvals/${id}/decision`, { decision: "allow" }, token);
    const refusals = await Promise.all([
      decide(null),
      decide(owner.machineToken),
      decide(owner.token),
      browser.request("POST", `/${id}/decision`, { decision: "allow" }, { origin: "https://example.com" }),
      admin.decide(id, "allow"),
      admin.request("GET", `/${id}`),
      server.request("POST", `/approvals/${id}/poll`, {}),
    ]);
    expect(refusals.map(({ status }) => status)).toEqual([401, 403, 403, 403, 404, 404, 404]);
    expect(await admin.list()).toEqual([]);
    for (const path of [`/approvals/${id}?decision=allow`, `/api/v1/approvals/${id}/decision?decision=allow`])
      await fetch(server.url + path, { headers: { cookie: owner.cookie } });
    expect(await browser.list()).toMatchObject([{ id, status: "pending", machine: "machine" }]);
    await withdraw(id);
  });

  test("reaches its owner's chat once, as a first line and a link", async () => {
    const receiver = await startReceiver();
    const { url, got } = receiver.inbox();
    await server.patch("/settings/private-hosts", { hosts: [receiver.host] });
    const topics = ["approval", "waiting", "finished"];
    const webhook = await server.post(
      "/webhooks",
      { owner: "personal", name: "me", format: "generic", url, topics },
      owner.token,
    );
    const session = newSession(repo, Date.now() - 5000, { session: "one" });
    const id = await open();
    const events = [
      session.event({ kind: "notification", detail: "permission_prompt" }),
      session.event({ kind: "stop" }),
    ];
    await server.post("/events", { events }, owner.machineToken);
    await expect.poll(() => got.length).toBe(2);
    expect(got.map(({ body }) => body)).toMatchObject([
      { type: "approval", url: `${server.url}/approvals/${id}`, data: [{ text: "shop: Bash make …" }] },
      { type: "finished" },
    ]);
    await withdraw(id);
    await server.request("DELETE", `/webhooks/${webhook.id}`, undefined, owner.token);
    receiver.close();
  });

  test("is refused past the limits, and from a CI agent", async () => {
    expect((await ask({}, (await server.post("/tokens", { name: "ci", kind: "ci" })).token)).status).toBe(
      403,
    );
    expect((await ask({ waitSeconds: 601 })).status).toBe(400);
    const ids = await Promise.all(Array.from({ length: 20 }, () => open()));
    expect((await ask()).status).toBe(409);
    await Promise.all(ids.map(withdraw));
  });

  test("expires, and no call outlasts its request", async () => {
    const id = await open({ waitSeconds: 1 });
    await expect.poll(() => poll(id)).toBe("expired");
    expect(await browser.decide(id, "allow")).toEqual({
      status: 409,
      body: { error: "This request has expired." },
    });
    expect((await browser.get(id)).call).toBeNull();
    await expect.poll(server.dump, { interval: 1000, timeout: 40_000 }).not.toContain("whole-call-marker");
  });
});
