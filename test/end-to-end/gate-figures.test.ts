/** The real recorder's gate runs and corrections, as the real server shows them. `git push` is only ever text. */
import { expect, onTestFinished, test } from "vitest";
import { newMachine } from "../recorder/setup";
import { sessionOn, setGates } from "../support/gates";
import { ADMIN, startServer } from "../support/server";

test("a closing gate's failure shows in Gates, Broken files and the timeline", async () => {
  const server = await startServer();
  onTestFinished(() => server.dispose());
  const machine = newMachine();
  await machine.connect({ url: server.url, token: ADMIN.token });
  const gates = [
    { id: "tests", on: "stop", run: "! grep -Hn broken src/cart.js", stage: "block" },
    { id: "scan", on: "push", run: "true" },
  ];
  const rules = [{ id: "git-force-push", stage: "block", rewrite: { "-f": "--force-with-lease" } }];
  await setGates(machine, gates, { rules });

  const session = sessionOn(machine);
  await session.start();
  await session.write("src/cart.js", "broken\n");
  await session.stop();
  await session.write("src/cart.js", "mended\n");
  const { answer } = await session.before("git push -f");
  expect(answer.hookSpecificOutput.updatedInput).toEqual({ command: "git push --force-with-lease" });
  await session.stop(true);
  await machine.run("flush");

  expect((await server.get("/gates?sort=gate")).rows).toMatchObject([
    { gate: "scan", on: "push", runs: 1, failures: 0 },
    { gate: "tests", on: "stop", runs: 2, failures: 1 },
  ]);
  expect((await server.get("/files")).rows).toMatchObject([
    { path: "src/cart.js", breaks: 1, unrepaired: 0 },
  ]);
  const { timeline } = await server.get(`/sessions/${(await server.get("/sessions")).rows[0].session}`);
  expect(
    timeline[0].steps.map(
      ({ event: { extra, tool, kind } }: any) =>
        extra.gate?.result ?? extra.rewrites?.[0].change ?? tool ?? kind,
    ),
  ).toEqual([
    "session-start",
    "Write",
    "failed",
    "stop",
    "Write",
    "-f → --force-with-lease",
    "passed",
    "passed",
    "stop",
  ]);
}, 120_000);
