/** What deletion, scrubbing and retention must also reach, and what they may meet on the way. */
import { randomUUID } from "node:crypto";
import { afterAll, beforeAll, expect, test } from "vitest";
import { asBrowser } from "../support/approvals";
import { newRepo, newSession } from "../support/events";
import { type Receiver, startReceiver } from "../support/receiver";
import {
  addPerson,
  describeOnOneDatabase,
  requestAs,
  type Server,
  signIn,
  startServer,
} from "../support/server";

const DAY_MS = 86_400_000;

describeOnOneDatabase("privacy beyond events", (database) => {
  let server: Server, receiver: Receiver;
  beforeAll(async () => {
    [server, receiver] = await Promise.all([startServer(database), startReceiver()]);
    await server.patch("/settings/private-hosts", { hosts: [receiver.host] });
  });
  afterAll(async () => {
    receiver.close();
    await server.dispose();
  });

  const send = (events: unknown[], token?: string) => server.post("/events", { events }, token);
  const scrub = (text: string) => server.post("/privacy/scrubs", { text });
  const erase = ({ email, token }: { email: string; token: string }) =>
    server.request("DELETE", "/me/data", { confirm: email }, token);
  const addWebhook = (url: string, topic: string, token?: string) =>
    server.post(
      "/webhooks",
      { owner: token ? "personal" : "team", name: "chat", format: "generic", topics: [topic], url },
      token,
    );
  const askApproval = (command: string, token: string, session = "one") =>
    server.post(
      "/approvals",
      {
        id: randomUUID(),
        session,
        repo: newRepo(),
        tool: "Bash",
        call: { cwd: "/shop", fields: [{ name: "command", value: command }], rules: [], hasMasks: false },
        waitSeconds: 60,
      },
      token,
    );
  async function exportOf({ cookie }: { cookie: string }) {
    const response = await fetch(`${server.url}/api/v1/me/data`, { headers: { cookie } });
    return (await response.text())
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
  }

  test("an export holds a person's pause, policies, proposals and dismissals", async () => {
    const [ann, repo] = [await addPerson(server, "member"), newRepo()];
    await server.post("/policies", { repo, branch: "main", policy: { format: 1, rules: [] } }, ann.token);
    const { id } = (await server.get("/repos")).rows.find(({ key }: any) => key === repo.key);
    const change = { kind: "stage", id: "git-force-push", stage: "warn" };
    await server.post("/changes", { repos: [{ id }], change, reason: "It is time" }, ann.token);
    await server.post("/suggestions/dismissal", { key: "a".repeat(32), isDismissed: true }, ann.token);
    await send([newSession(repo).event({ kind: "pause" })], ann.machineToken);
    expect(await exportOf(ann)).toEqual(
      expect.arrayContaining(
        [
          { type: "pause", machine: "machine", isPaused: true },
          { type: "policy", repo: repo.key, branch: "main" },
          { type: "version", repo: repo.key, version: 1 },
          { type: "proposal", repo: repo.key, reason: "It is time" },
          { type: "dismissal", key: "a".repeat(32) },
        ].map((record) => expect.objectContaining(record)),
      ),
    );
  });

  test("a deletion takes a person's pause, their approvals' sessions, and what waits for the team's chat", async () => {
    const [ann, repo] = [await addPerson(server, "member"), newRepo()];
    const { url, got } = receiver.inbox({ status: 429, headers: { "retry-after": "600" } });
    await addWebhook(url, "block");
    const block = (target: string) =>
      newSession(repo, Date.now() - 5000).ended(
        { tool: "Bash", target },
        { status: "refused", refusedBy: "rule", rule: "git-force-push" },
      );
    await send([block("git push -f keptword")]);
    await expect.poll(() => got.length, { timeout: 20_000 }).toBe(1);
    await send([block("git push -f goneword"), newSession(repo).event({ kind: "pause" })], ann.machineToken);
    const { id } = await askApproval("make", ann.machineToken, "session-goneword");
    await asBrowser(server.url, ann.cookie).decide(id, "allow");

    expect((await erase(ann)).body).toEqual({ events: 2 });
    const [notices, entries, pauses] = await server.inspect(async (query) => [
      await query("SELECT content FROM notices"),
      await query("SELECT detail FROM audit_entries"),
      await query(`SELECT FROM machine_pauses JOIN tokens ON id = token_id WHERE person_id = ${ann.id}`),
    ]);
    expect.soft(notices).toMatchObject([{ content: { data: { target: "git push -f keptword" } } }]);
    expect.soft(JSON.stringify(entries)).not.toContain("goneword");
    expect.soft(pauses).toEqual([]);
  });

  test("a deletion during a scrub misses no session", async () => {
    const [ann, repo] = [await addPerson(server, "member"), newRepo()];
    const events = Array.from({ length: 60 }, (_, index) =>
      newSession(repo, Date.now() - (60 - index) * 60_000).run("deploy", "ok", 1, "deploy meeting-secret"),
    );
    await send(events, ann.machineToken);
    const scrubbed = scrub("meeting-secret");
    while ((await server.get(`/events/${events[0]!.id}`)).target.includes("meeting-secret"));
    const [, { body }] = await Promise.all([scrubbed, erase(ann)]);
    expect([body.events, (await server.get(`/events?person=${ann.id}`)).total]).toEqual([60, 0]);
  });

  test("a scrub reaches a token's name, and says when an id or a label has to keep the string", async () => {
    await server.post("/tokens", { name: "for pasted-secret" });
    await send([newSession(newRepo()).event({ kind: "other", detail: "pasted-secret" })]);
    const { remainsIn } = await scrub("pasted-secret");
    expect.soft(remainsIn).toEqual([expect.stringContaining("id or label")]);
    expect.soft((await server.get("/tokens")).rows[0].name).toBe("for [redacted]");
  });

  test("a scrubbed string does not reach a chat by way of an approval", async () => {
    const ann = await addPerson(server, "member");
    const { url, got } = receiver.inbox();
    await addWebhook(url, "approval", ann.token);
    await scrub("asked-secret");
    await askApproval(`deploy ${"x ".repeat(143)}asked-secret`, ann.machineToken);
    await expect.poll(() => got.length, { timeout: 20_000 }).toBe(1);
    expect(got[0].raw).toContain("deploy x x");
    expect(got[0].raw).not.toContain("asked-");
  });

  test("whoever is invited to a removed person's address gets none of their webhooks", async () => {
    const ann = await addPerson(server, "member");
    await addWebhook(receiver.inbox().url, "finished", ann.token);
    await server.request("DELETE", `/people/${ann.id}`);
    const { url } = await server.post("/invitations", { email: ann.email });
    await server.post("/invitations/accept", { ...ann, secret: url.split("/").at(-1) }, null);
    expect((await requestAs(server, await signIn(server, ann), "GET", "/webhooks")).body.rows).toEqual([]);
  });

  test("batches that replace imported events do not deadlock with others under the same new model", async () => {
    const [ann, repo] = [await addPerson(server, "member"), newRepo()];
    for (let round = 0; round < (database === "postgres" ? 12 : 1); round++) {
      const work = () => {
        const session = newSession(repo, undefined, { model: `model-${round}` });
        return Array.from({ length: 50 }, () => session.check("failed"));
      };
      const twins = work();
      await send(twins.map((event) => ({ ...event, model: undefined, isImported: true })));
      const answers = await Promise.all([send(twins), send(work(), ann.machineToken)]);
      expect(answers.map(({ stored }) => stored)).toEqual([0, 50]);
    }
  });

  test.runIf(database === "postgres")(
    "retention gives way to a backup, and holds up no batch",
    async () => {
      const repo = newRepo();
      await send([newSession(repo, Date.now() - 700 * DAY_MS).run("ls")]);
      await server.inspect(async (query) => {
        await query("BEGIN");
        await query("LOCK TABLE events IN ACCESS SHARE MODE");
        expect(await server.patch("/privacy/retention", { months: 12 })).toEqual({
          months: 12,
          totalsOnlyBefore: null,
        });
        expect((await send([newSession(repo).run("ls")])).stored).toBe(1);
      });
      expect((await server.patch("/privacy/retention", { months: 12 })).totalsOnlyBefore).not.toBeNull();
    },
    20_000,
  );

  test("a dropped month's breaks stay, though their session goes on, but are not told by person or branch", async () => {
    const [resumer, place] = [await addPerson(server, "member"), newRepo()];
    function resumed(daysAgo: number, path: string) {
      const { check, edit } = newSession(place, Date.now() - daysAgo * DAY_MS, { session: "resumed" });
      return [check("passed"), edit(path), check("failed"), edit(path), check("passed")];
    }
    const [ann, repo] = [await addPerson(server, "member"), newRepo()];
    const session = newSession(repo, Date.now() - 200 * DAY_MS, { branch: "long-ago" });
    const work = [session.check("passed"), session.edit("old.ts"), session.check("failed")];
    await send(work, ann.machineToken);
    await send(resumed(200, "kept.ts"), resumer.machineToken);
    const limit = new Date();
    const horizon = Date.UTC(limit.getUTCFullYear(), limit.getUTCMonth() - 3);
    const { check, edit } = newSession(place, horizon - 3500, { session: "resumed" });
    const across = [check("passed"), edit("across.ts"), check("failed")];
    across.push(edit("across.ts"), check("failed"), edit("across.ts"), check("passed"));
    await send(across, resumer.machineToken);
    await send(resumed(2, "recent.ts"), resumer.machineToken);
    await server.patch("/privacy/retention", { months: 3 });
    // Plans differ once Postgres knows how small the tables are.
    await server.inspect((query) => query("ANALYZE"));
    const rows = async (path: string) => (await server.get(`${path}&days=400`)).rows;
    expect(await rows("/files?q=old.ts")).toMatchObject([{ edits: 1, breaks: 1 }]);
    for (const path of [
      `/files?person=${ann.id}`,
      "/files?branch=long-ago",
      `/facets?facet=branch&person=${ann.id}`,
    ])
      expect.soft(await rows(path), path).toEqual([]);

    const breaks = async () =>
      Promise.all(
        ["kept.ts", "across.ts", "recent.ts", "later-"].map(
          async (q) => (await rows(`/files?q=${q}`))[0]?.breaks,
        ),
      );
    await send(resumed(1, "later-s3cretvalue99.ts"), resumer.machineToken);
    expect(await breaks()).toEqual([1, 1, 1, 1]);
    expect(await rows(`/episodes?person=${resumer.id}`)).toHaveLength(2);
    await scrub("s3cretvalue99");
    expect(await breaks()).toEqual([1, 1, 1, 1]);
    await erase(resumer);
    expect(await breaks()).toEqual([0, 0, undefined, undefined]);
  });
});
