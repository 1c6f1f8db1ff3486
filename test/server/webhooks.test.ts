import { createHmac } from "node:crypto";
import { afterAll, beforeAll, describe, test } from "vitest";
import { newRepo, newSession } from "../support/events";
import { type Receiver, startReceiver } from "../support/receiver";
import { addPerson, describeOnOneDatabase, type Server, spawnServe, startServer } from "../support/server";

const policy = { format: 1, rules: [{ id: "git-force-push", stage: "log" }] };

describeOnOneDatabase("webhooks", (database) => {
  let server: Server, receiver: Receiver, replica: ReturnType<typeof spawnServe> | undefined;
  const secrets: string[] = [];

  beforeAll(async () => {
    [server, receiver] = await Promise.all([startServer(database), startReceiver()]);
    await server.patch("/settings/private-hosts", { hosts: [receiver.host] });
    // On Postgres, every test runs with a second replica that competes for the same work.
    if (database === "postgres")
      replica = spawnServe(["--port", "0", "--data", server.dataFolder], server.env);
    await replica?.ready;
  });
  afterAll(async () => {
    receiver.close();
    replica?.child.kill();
    await replica?.exited;
    await server.dispose();
  });

  /** A webhook for a repository of its own. */
  async function setUp(fields: object, inbox = receiver.inbox(), token?: string) {
    const repo = newRepo();
    await server.post("/policies", { repo, policy });
    const repoId = (await server.get("/repos?limit=1000")).rows.find(({ key }: any) => key === repo.key).id;
    const webhook = { owner: "team", name: "#agents", format: "generic", topics: ["block"], ...fields };
    const added = await server.post("/webhooks", { ...webhook, url: inbox.url, repo: repoId }, token);
    secrets.push(inbox.secret, ...(added.signingKey ? [added.signingKey] : []));
    const session = newSession(repo, Date.now() - 60_000);
    return {
      ...added,
      ...inbox,
      repo,
      repoId,
      session,
      block: (target = "git push -f", on = session) =>
        on.ended({ tool: "Bash", target }, { status: "refused", refusedBy: "rule", rule: "git-force-push" }),
      send: (...events: object[]) => server.post("/events", { events }, token),
      row: async () => (await server.get("/webhooks", token)).rows.find(({ id }: any) => id === added.id),
    };
  }

  describe.concurrent("deliver", () => {
    const hostile = "=cmd <script> <!channel> @everyone & ```";

    test("a block to Slack, where a user's text stays text, and wait out a 429", async ({ expect }) => {
      const limited = { status: 429, headers: { "retry-after": "3" } };
      const { got, send, block } = await setUp({ format: "slack" }, receiver.inbox(limited));
      const event = block(hostile);
      await send(event);
      await expect.poll(() => got.length).toBe(2);
      const text = "shop, rule git-force-push: =cmd &lt;script&gt; &lt;!channel&gt; @everyone &amp; ```";
      const heading = `*<${server.url}/events?event=${event.id}|A call was blocked>*`;
      expect(got[1].body).toEqual({
        text: `A call was blocked\n${text}`,
        mrkdwn: false,
        unfurl_links: false,
        blocks: [
          { type: "section", text: { type: "mrkdwn", text: heading, verbatim: true } },
          { type: "section", text: { type: "plain_text", text, emoji: false } },
        ],
      });
      expect(got[1].headers["content-type"]).toBe("application/json");
      expect(got[1].at - got[0].at).toBeGreaterThanOrEqual(3000);
    });

    test("a block to Discord with no mentions, and wait for its retry_after", async ({ expect }) => {
      const limited = { status: 429, body: '{"retry_after":3.2,"global":false}' };
      const { got, send, block } = await setUp({ format: "discord" }, receiver.inbox(limited));
      await send(block(hostile));
      await expect.poll(() => got.length).toBe(2);
      expect(got[1]).toMatchObject({
        query: "?wait=true",
        body: { allowed_mentions: { parse: [] }, flags: 4 },
      });
      expect(got[1].body.content.split("```")[1]).toContain("=cmd <script> <!channel> @everyone &");
      expect(got[1].at - got[0].at).toBeGreaterThanOrEqual(3200);
    });

    test("signed JSON, and after a fault the same message again", async ({ expect }) => {
      const { got, send, block, signingKey, row } = await setUp({}, receiver.inbox({ status: 502 }));
      await send(block());
      await expect.poll(row).toMatchObject({ lastError: "It answered 502." });
      await send(block("a later one"));
      await expect.poll(row).toMatchObject({ lastError: null, lastSentAt: expect.any(String) });
      const [first, { headers, raw, body }] = got;
      expect([first.headers["webhook-id"], first.raw]).toEqual([headers["webhook-id"], raw]);
      const signature = createHmac("sha256", Buffer.from(signingKey.slice("whsec_".length), "base64"))
        .update(`${headers["webhook-id"]}.${headers["webhook-timestamp"]}.${raw}`)
        .digest("base64");
      expect(headers["webhook-signature"]).toBe(`v1,${signature}`);
      expect(body).toMatchObject({
        type: "block",
        count: 1,
        data: [{ rule: "git-force-push", target: "git push -f" }],
      });
    });

    test("proposals and versions, a second apart", async ({ expect }) => {
      const { got, repoId } = await setUp({ topics: ["proposal", "version"] });
      const member = await addPerson(server, "member", "Made-up Mia");
      const change = { change: { kind: "stage", id: "git-force-push", stage: "warn" }, reason: "It is time" };
      const { rows } = await server.post("/changes", { ...change, repos: [{ id: repoId }] }, member.token);
      await server.post(`/proposals/${rows[0].proposalId}`, {});
      await expect.poll(() => got.length).toBe(2);
      expect(got.map(({ body }: any) => body)).toMatchObject([
        { type: "proposal", data: [{ author: "Made-up Mia", reason: "It is time" }] },
        { type: "version", url: `${server.url}/policy?repo=${repoId}`, data: [{ version: 2, repo: "shop" }] },
      ]);
      expect(got[1].at - got[0].at).toBeGreaterThanOrEqual(1000);
    });

    test("a person's own waits and finishes to them alone", async ({ expect }) => {
      const { token } = await addPerson(server, "member");
      const personal = { owner: "personal", topics: ["waiting", "finished"] };
      const { id, got, send, session } = await setUp(personal, undefined, token);
      const notification = (detail: string) => session.event({ kind: "notification", detail });
      await server.post("/events", { events: [notification("permission_prompt")] });
      const stale = session.event({ kind: "stop", at: Date.now() - 11 * 60_000 });
      await send(
        stale,
        session.event({ kind: "stop", detail: "unfinished" }),
        ...["auth_success", "idle_prompt", "permission_prompt"].map(notification),
        session.event({ kind: "stop" }),
      );
      await expect.poll(() => got.length).toBe(2);
      expect(got.map(({ body }: any) => body)).toMatchObject([
        { type: "waiting", count: 1, data: [{ text: "shop (main): needs your permission" }] },
        { type: "finished", count: 1 },
      ]);
      expect((await server.request("DELETE", `/webhooks/${id}`)).status).toBe(404);
      const team = {
        owner: "team",
        name: "x",
        format: "slack",
        topics: ["block"],
        url: "https://example.com/x",
      };
      expect((await server.request("POST", "/webhooks", team, token)).status).toBe(403);
      const spying = await server.request("PATCH", `/webhooks/${id}`, { topics: ["block"] }, token);
      expect(spying.status).toBe(400);
    });

    test("nothing more to a webhook that is gone, until a test arrives", async ({ expect }) => {
      const gone = receiver.inbox({ status: 404, body: "no_service" });
      const { id, got, send, block, row } = await setUp({ format: "slack" }, gone);
      await send(block());
      await expect.poll(row).toMatchObject({ isStopped: true, lastError: "It answered 404 (no_service)." });
      await send(block());
      expect(await server.post(`/webhooks/${id}/test`, {})).toEqual({ isSent: true });
      expect(await row()).toMatchObject({ isStopped: false, lastError: null });
      expect(got.map(({ body }: any) => body.text.split("\n")[0])).toEqual([
        "A call was blocked",
        "A test from Hookline",
      ]);
    });
  });

  test("reach no private address that an admin has not listed", async ({ expect }) => {
    const unlisted = await startReceiver();
    const add = (url: unknown) =>
      server.request("POST", "/webhooks", {
        owner: "team",
        name: "x",
        format: "slack",
        topics: ["version"],
        url,
      });
    const errorOf = async (id: number) => (await server.post(`/webhooks/${id}/test`, {})).error;
    const { url, secret } = unlisted.inbox();
    for (const refused of [url, url.replace("http", "https"), `ftp://example.com/${secret}`, secret]) {
      const { status, body } = await add(refused);
      expect([status, body.error.includes(secret)]).toEqual([400, false]);
    }
    // Only the answer to the look-up says that this name is private.
    expect(await errorOf((await add(`https://localhost:${unlisted.port}/x`)).body.id)).toContain(
      "not a public",
    );
    const redirecting = receiver.inbox({ status: 307, headers: { location: url } });
    expect(await errorOf((await add(redirecting.url)).body.id)).toContain("Redirects are not followed");

    await server.patch("/settings/private-hosts", { hosts: [receiver.host, unlisted.host] });
    const { id } = (await add(url)).body;
    await server.patch("/settings/private-hosts", { hosts: [receiver.host] });
    expect(await errorOf(id)).toContain("not a public");
    expect(unlisted.connections()).toBe(0);
    unlisted.close();
  });

  test("collapse a burst and send one digest, across a restart, and tell of nothing twice", async ({
    expect,
  }) => {
    const { id, got, send, block, repo, session, row } = await setUp({
      topics: ["block", "digest"],
      tz: "Asia/Tokyo",
    });
    const first = block();
    await send(first);
    await expect.poll(row).toMatchObject({ lastSentAt: expect.any(String) });

    // An hour in each of the last 21 days, so that any week has seven.
    const past = Array.from({ length: 21 }, (_, day) =>
      newSession(repo, Date.now() - (day + 1.01) * 86_400_000),
    );
    const byPerson = session.ended(
      { tool: "Bash" },
      { status: "refused", refusedBy: "person", rule: "asked" },
    );
    await send(first, { ...block(), isImported: true }, byPerson, block("elsewhere", newSession(newRepo())));
    await send(...past.map((day) => block("long ago", day)));
    const burst = Array.from({ length: 150 }, () => ({ ...block(), at: Date.now() }));
    await Promise.all([send(...burst.slice(0, 100)), send(...burst.slice(50))]);

    // The minute of quiet passes, and Monday comes.
    await server.inspect(async (query) => {
      await query(
        `UPDATE webhooks SET quiet_until = '{}', digest_at = now() - interval '3 weeks' WHERE id = ${id}`,
      );
      await query("DELETE FROM jobs WHERE name = 'weekly-digest'");
    });
    await server.stop().then(server.start);
    await expect.poll(() => got.length).toBe(3);
    const bodyOf = (type: string) => got.findLast(({ body }: any) => body.type === type).body;
    expect(bodyOf("block")).toMatchObject({
      title: "150 calls were blocked",
      count: 150,
      data: { length: 100 },
    });
    const [digest] = bodyOf("digest").data;
    const overview = await server.get(`/overview${new URL(digest.url).search}&tz=Asia/Tokyo`);
    expect([digest.totals, digest.totals.blocked >= 6]).toEqual([overview.totals, true]);
    expect([digest.from, digest.to].map((day) => new Date(day).getUTCDay())).toEqual([1, 0]);
    expect(Date.now() - Date.parse(digest.to)).toBeLessThan(9 * 86_400_000);
    expect(digest.text).toContain(`Most blocked: git-force-push (${digest.totals.blocked})`);
  });

  test("keep addresses and keys out of answers, the log and the database", async ({ expect }) => {
    const everything =
      JSON.stringify(await server.get("/webhooks")) + (await server.dump()) + server.output();
    expect(everything).toContain(receiver.host);
    expect(secrets.filter((secret) => everything.includes(secret))).toEqual([]);
  });

  test.runIf(database === "postgres")(
    "wait for the lease of a replica that died, then go on",
    async ({ expect }) => {
      const { got, send, block } = await setUp({});
      const takeLease = () =>
        server.inspect((query) =>
          query(`UPDATE jobs SET holder = 'dead', due_at = now() + interval '2 s'
          WHERE name = 'deliver-notices' AND due_at <= now() RETURNING due_at`),
        );
      let lease: any;
      await expect.poll(async () => (lease = (await takeLease())[0])).toBeDefined();
      await send(block());
      await expect.poll(() => got.length).toBe(1);
      expect(got[0].at).toBeGreaterThanOrEqual(lease.due_at.getTime());
    },
  );

  test("are not held up by one that hangs", async ({ expect }) => {
    const [hung, well] = [await setUp({}, receiver.inbox("hang")), await setUp({})];
    await hung.send(hung.block());
    await expect.poll(() => hung.got.length).toBe(1);
    await well.send(well.block());
    await expect.poll(() => well.got.length).toBe(1);
    expect([hung.got.length, (await hung.row()).lastError]).toEqual([1, null]);
  });
});
