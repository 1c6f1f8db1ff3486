/** Import and token usage, against the real server. */
import { afterEach, beforeEach, expect, test } from "vitest";
import { SAMPLES } from "../recorder/import-support";
import { drive } from "../support/drive-claude.mjs";
import { Machine } from "../support/machine";
import { canRunClient } from "../support/programs";
import { ADMIN, describeOnOneDatabase, type Server, startServer } from "../support/server";

describeOnOneDatabase("import", (database) => {
  let server: Server, machine: Machine;
  beforeEach(async () => {
    server = await startServer(database);
    machine = new Machine();
    await machine.connect({ url: server.url, token: ADMIN.token });
  });
  afterEach(async () => {
    await machine.dispose();
    await server.dispose();
  });

  // The sample has a date of its own, and the hook takes today's.
  const RANGE = "from=2020-01-01T00:00:00Z&to=2040-01-01T00:00:00Z";
  const rowsOf = async (view: string) => (await server.get(`/${view}?${RANGE}&limit=1000`)).rows;
  const ways = {
    import: () => machine.run("import", `${SAMPLES}/break-and-fix`),
    hook: () => machine.replay("break-and-fix").then(() => machine.run("flush")),
  };

  test.each([
    ["import", "hook"],
    ["hook", "import"],
  ] as const)("the %s and then the %s give the figures of one run", async (first, second) => {
    for (const way of [first, second, "import"] as const) {
      await ways[way]();
      expect(await rowsOf("commands")).toMatchObject([
        { command: "npm test", runs: 4, failures: 2 },
        { command: "git status", runs: 1, failures: 0 },
      ]);
      expect(await rowsOf("files")).toMatchObject([
        { path: "src/cart.js", edits: 3, breaks: 1, unrepaired: 0 },
        { path: "src/price.js", edits: 0, breaks: 0, rejectedEdits: 1 },
      ]);
      expect(await rowsOf("sessions")).toMatchObject([{ turns: 1, calls: 10, blocked: 0 }]);
    }
  });

  test.skipIf(!canRunClient)(
    "the real client's usage is recorded, and importing its transcripts adds nothing",
    { timeout: 120_000 },
    async () => {
      const bash = (command: string) => ({ tools: [{ name: "Bash", input: { command } }] });
      const input = { description: "Look", prompt: "Look around.", subagent_type: "general-purpose" };
      const agent = {
        name: "Agent",
        input: { ...input, run_in_background: false },
        steps: [bash("echo inner")],
      };
      const claude = (steps: any[], ...args: string[]) =>
        drive({
          cwd: machine.repo,
          home: machine.home,
          steps,
          args: [...args, "--allowedTools", "Bash,Agent"],
        });
      await claude([{ text: "First.", ...bash("echo outer") }, { tools: [agent] }]);
      await claude([bash("echo fork")], "--continue", "--fork-session");
      await claude([bash("false")], "--continue");

      await machine.run("flush");
      const stored = () => server.get("/events?limit=1000&kind=usage");
      expect((await stored()).total).toBe(9);
      const recorded = machine.privateFiles().filter((file) => file.endsWith("recent.jsonl"));
      const ids = new Set(machine.read(recorded[0]!).match(/(?<=^\{"id":")\w+/gm));

      await server.stop();
      const { stdout } = await machine.cli(["import", "--json"]);
      expect(JSON.parse(stdout)).toMatchObject({ sessions: 2, calls: 5, messages: 9 });
      expect(machine.spooled().filter(({ id }) => !ids.has(id))).toEqual([]);
    },
  );
});
