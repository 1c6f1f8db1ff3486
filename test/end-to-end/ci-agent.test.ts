import { afterAll, beforeAll, expect, test } from "vitest";
import { drive } from "../support/drive-claude.mjs";
import { newRepo, newSession } from "../support/events";
import { Machine } from "../support/machine";
import { canRunClient } from "../support/programs";
import { connectRepo } from "../support/recorded-session";
import { addPerson, describeOnEachDatabase, type Server, startServer } from "../support/server";

describeOnEachDatabase("the CI agent", (database) => {
  let server: Server;
  beforeAll(async () => void (server = await startServer(database)));
  afterAll(() => server.dispose());
  const newToken = async (name: string) => (await server.post("/tokens", { name, kind: "ci" })).token;

  /** Runs a job in a checkout that never logs in, then kills whatever the job left running. */
  async function runJob(
    name: string,
    job: (machine: Machine, env: Record<string, string>) => Promise<unknown>,
  ) {
    const machine = new Machine({ remote: `https://example.com/acme/${name}.git` });
    try {
      await machine.run("init", "--server", server.url);
      await job(machine, { HOOKLINE_DSN: server.url.replace("//", `//${await newToken(name)}@`) });
      for (const { pid } of machine.residents()) process.kill(pid, "SIGKILL");
      const { id } = (await server.get("/repos")).rows.find((repo: any) => repo.name === name);
      return (await server.get(`/events?repo=${id}`)).rows;
    } finally {
      await machine.dispose();
    }
  }

  test("has sent everything by the time its last hook returns", async () => {
    const events = await runJob("hooks", async (machine, env) => {
      for (const index of [1, 2, 3]) await machine.fire(machine.bash(`echo ${index}`), { env });
      const { session_id } = machine.bash("");
      await machine.fire(machine.payload("SessionEnd-exit", { session_id }), { env });
    });
    expect(events.filter(({ target }: any) => target?.startsWith("echo"))).toHaveLength(3);
    expect(events).toContainEqual(expect.objectContaining({ kind: "session-end", person: "CI agent" }));
  });

  test.skipIf(!canRunClient || database !== "embedded")(
    "has sent everything by the time the real client exits",
    async () => {
      const steps = [{ tools: [{ name: "Bash", input: { command: "git status" } }] }];
      const events = await runJob("client", (machine, env) =>
        drive({ cwd: machine.repo, home: machine.home, env, steps, args: ["--allowedTools", "Bash"] }),
      );
      expect(events.map(({ kind }: any) => kind)).toEqual(
        expect.arrayContaining(["session-start", "outcome", "session-end"]),
      );
    },
  );

  test("is not listed, counted or managed as a person", async () => {
    const [{ id, play }, person] = [await connectRepo(server), await addPerson(server, "member")];
    for (const token of [await newToken("nightly"), await newToken("review"), person.machineToken])
      await play((session) => session.bash("make docs"), { token });
    expect((await server.get("/commands?q=make")).rows).toMatchObject([{ runs: 3, people: 1 }]);
    const { rows, ciAgent } = await server.get("/people");
    expect(rows.map(({ id }: any) => id)).not.toContain(ciAgent.id);
    expect((await server.get(`/commands?q=make&person=${ciAgent.id}`)).rows).toMatchObject([
      { runs: 2, people: 0 },
    ]);
    const rule = { id: "no-docs", stage: "log", command: "make docs" };
    expect(await server.post(`/repos/${id}/backtest`, { rule })).toMatchObject({ hits: 3, people: 1 });
    expect((await server.request("PATCH", `/people/${ciAgent.id}`, { role: "admin" })).status).toBe(404);
    expect((await server.request("DELETE", `/people/${ciAgent.id}`)).status).toBe(404);
    expect((await server.request("POST", "/tokens", { name: "mine", kind: "ci" }, person.token)).status).toBe(
      403,
    );
  });

  test("has no job blamed for another's edit, though they overlap on one branch", async () => {
    const [repo, token, at] = [newRepo("overlap"), await newToken("matrix"), Date.now() - 3600_000];
    const [checker, editor] = [newSession(repo, at), newSession(repo, at + 500)];
    const events = [
      checker.check("passed"),
      editor.edit("src/cart.ts"),
      checker.check("failed", { names: ["src/cart.ts"] }),
    ];
    await server.post("/events", { events }, token);
    expect((await server.get("/files?q=cart")).rows).toMatchObject([{ edits: 1, breaks: 0 }]);
  });

  test("keeps a token through a logout and its maker's removal, until it is revoked", async () => {
    const maker = await addPerson(server, "admin");
    const { id, token } = await server.post("/tokens", { name: "deploy", kind: "ci" }, maker.token);
    await server.request("DELETE", "/me/token", undefined, token);
    await server.request("DELETE", `/people/${maker.id}`);
    expect(await server.get("/me", token)).toMatchObject({ name: "CI agent" });
    expect((await server.get("/tokens")).rows[0]).toMatchObject({ id, kind: "ci" });
    await server.request("DELETE", `/tokens/${id}`);
    expect((await server.request("GET", "/me", undefined, token)).status).toBe(401);
  });
});
