import { afterAll, beforeAll, expect, test } from "vitest";
import { hashPolicy, presetPolicy, withStage } from "@/core/policy";
import { newRepo, newSession } from "../support/events";
import { describeOnEachDatabase, type Server, startServer } from "../support/server";

describeOnEachDatabase("policies", (database) => {
  let server: Server;
  beforeAll(async () => void (server = await startServer(database)));
  afterAll(() => server.dispose());

  const policy = presetPolicy("observe", "https://hookline.example.com");

  async function connectRepo() {
    const repo = newRepo();
    await server.post("/policies", { repo, policy: { ...policy, version: 7 } });
    const { id } = (await server.get("/repos")).rows.find(({ key }: any) => key === repo.key);
    return { repo, path: `/repos/${id}` };
  }

  test("asks for a policy that it has not seen, and the first becomes version 1", async () => {
    const repo = newRepo();
    const send = () =>
      server.post("/events", {
        events: [newSession(repo, undefined, { policyHash: hashPolicy(policy) }).run("ls")],
      });
    expect((await send()).unknownPolicies).toEqual([{ repo: repo.key, hash: hashPolicy(policy) }]);
    expect((await server.request("GET", `/policies?repo=${repo.key}`)).status).toBe(404);
    expect(await server.post("/policies", { repo, policy })).toEqual({
      version: 1,
      policy: { ...policy, version: 1 },
      hashes: [hashPolicy(policy)],
      adopted: [],
    });
    expect((await send()).unknownPolicies).toEqual([]);
  });

  test("each change is a version with its reason, and changes the snippet", async () => {
    const { path } = await connectRepo();
    const move = (stage: string) =>
      server.patch(`${path}/rules/git-force-push`, { stage, reason: `To ${stage}` });
    expect(await move("warn")).toEqual({ version: 2 });
    expect((await server.get(`${path}/settings`)).permissions).toBeUndefined();
    expect(await move("block")).toEqual({ version: 3 });
    expect(await move("block")).toEqual({ version: 3 });
    expect((await server.get(`${path}/settings`)).permissions.deny).toEqual(
      expect.arrayContaining(["Bash(git push --force *)", "Bash(git push -f *)"]),
    );
    expect(await server.get(`${path}/policy`)).toMatchObject({
      ...withStage(policy, "git-force-push", "block"),
      version: 3,
    });
    expect((await server.get(`${path}/versions`)).rows).toMatchObject([
      { version: 3, summary: "git-force-push: warn → block", reason: "To block", author: "admin" },
      { version: 2, summary: "git-force-push: log → warn" },
      { version: 1 },
    ]);
  });

  test("changes made at once are all kept", async () => {
    const { path } = await connectRepo();
    const ids = ["a", "b", "c", "d", "e"];
    const answers = await Promise.all(
      ids.map((id) =>
        server.post(`${path}/rules`, {
          rule: { id, stage: "log", command: `${id} *` },
          reason: "Seen often",
        }),
      ),
    );
    expect(new Set(answers.map(({ version }) => version))).toEqual(new Set([2, 3, 4, 5, 6]));
    expect((await server.get(`${path}/policy`)).rules.map(({ id }: any) => id)).toEqual(
      expect.arrayContaining(ids),
    );
    expect(await server.request("DELETE", `${path}/rules/a`, { reason: "Noise" })).toEqual({
      status: 200,
      body: { version: 7 },
    });
  });

  test("an edit made in git joins the history, and is published only when adopted", async () => {
    const { repo, path } = await connectRepo();
    const edited = withStage(policy, "git-discard", "off");
    expect(await server.post("/policies", { repo, branch: "loosen", policy: edited })).toMatchObject({
      version: 1,
      policy,
    });
    const [seen] = (await server.get(`${path}/versions`)).rows;
    expect(seen).toMatchObject({ version: null, summary: "Edited in git, seen on loosen" });
    await server.post(`${path}/versions`, { hash: seen.hash, reason: "Agreed" });
    expect(await server.get(`${path}/policy`)).toMatchObject({ ...edited, version: 2 });
    await server.post(`${path}/versions`, { hash: hashPolicy(policy), reason: "Regretted" });
    expect(await server.get(`${path}/policy`)).toMatchObject({ ...policy, version: 3 });
    const stricter = withStage(policy, "disk", "block");
    await server.post("/policies", { repo, policy: { ...stricter, version: 3 } });
    await server.post(`${path}/versions`, { hash: hashPolicy(stricter), reason: "Agreed" });
    expect((await server.get(`${path}/versions`)).rows[0]).toMatchObject({ version: 4, wasReady: false });
  });

  test("adopting an edit keeps what was published since, and refuses a clash", async () => {
    const { repo, path } = await connectRepo();
    const [edit, clash] = [withStage(policy, "disk", "block"), withStage(policy, "git-discard", "off")];
    for (const each of [edit, clash])
      await server.post("/policies", { repo, policy: { ...each, version: 1 } });
    await server.patch(`${path}/rules/git-discard`, { stage: "block", reason: "r" });
    expect((await server.get(`${path}/diff?restore=${hashPolicy(edit)}`)).rows).toHaveLength(2);
    await server.post(`${path}/versions`, { hash: hashPolicy(edit), reason: "r" });
    expect(await server.get(`/policies?repo=${repo.key}`)).toMatchObject({
      policy: withStage(edit, "git-discard", "block"),
      adopted: [hashPolicy(edit)],
    });
    expect((await server.get(`${path}/versions`)).rows.filter(({ version }: any) => !version)).toMatchObject([
      { hash: hashPolicy(clash) },
    ]);
    expect(
      (await server.request("POST", `${path}/versions`, { hash: hashPolicy(clash), reason: "r" })).status,
    ).toBe(409);
  });

  test("a mistake is named, and publishes nothing", async () => {
    const { path } = await connectRepo();
    const error = async (method: string, rest: string, body: object) => {
      const { status, body: answer } = await server.request(method, path + rest, body);
      return `${status} ${answer.error}`;
    };
    expect(await error("PATCH", "/rules/git-force-psuh", { stage: "warn", reason: "r" })).toMatch(
      /^404 .*git-force-push/,
    );
    expect(await error("PATCH", "/rules/git-force-push", { stage: "deny", reason: "r" })).toMatch(
      /^400 stage/,
    );
    expect(await error("PATCH", "/rules/git-force-push", { stage: "warn", reason: " " })).toMatch(
      /^400 reason/,
    );
    expect(await error("POST", "/rules", { rule: { id: "mine", stage: "log" }, reason: "r" })).toMatch(
      /^400 .*"command"/,
    );
    expect(
      await error("POST", "/rules", { rule: { id: "git-discard", stage: "log", command: "x" }, reason: "r" }),
    ).toMatch(/^409/);
    const unreadable = { kind: "allow", entry: `Bash(ls ${"{a,b}".repeat(14)})` };
    expect(
      (
        await server.request("POST", "/changes", {
          repos: [{ id: Number(path.slice(7)) }],
          change: unreadable,
          reason: "r",
        })
      ).status,
    ).toBe(400);
    expect((await server.get(`${path}/policy`)).version).toBe(1);
  });

  test("the database refuses to alter a version", async () => {
    await connectRepo();
    await expect(server.inspect((query) => query("UPDATE policy_versions SET reason = ''"))).rejects.toThrow(
      "immutable",
    );
  });
});
