import { chmodSync, existsSync } from "node:fs";
import { join } from "node:path";
import { afterEach, beforeEach, expect, test } from "vitest";
import { randomId } from "../support/events";
import { setGates } from "../support/gates";
import { Machine } from "../support/machine";

const NAME = 'a "b" $(touch x) <i>&';

let machine: Machine, log: string;

function installNotifiers(ending = "") {
  for (const name of ["notify-send", "osascript"]) {
    const file = join(machine.home, "bin", name);
    machine.write(file, `#!/bin/sh\nprintf '%s\\t' ${name} "$DISPLAY" "$@" "\n" >> "${log}"\n${ending}\n`);
    chmodSync(file, 0o755);
  }
}

const shown = () =>
  existsSync(log)
    ? machine
        .read(log)
        .split("\t\n\t")
        .slice(0, -1)
        .map((line) => line.split("\t"))
    : [];
const titles = () => shown().map((args) => args.at(-2));
const notification = (notification_type: string) => ({
  hook_event_name: "Notification",
  session_id: randomId(),
  cwd: machine.repo,
  notification_type,
});
const stop = () => ({ ...notification(""), hook_event_name: "Stop" });

/** Runs the recorder as if on that system. */
function pretend(platform: string) {
  const file = join(machine.home, "platform.cjs");
  machine.write(file, `Object.defineProperty(process, "platform", { value: "${platform}" })`);
  machine.env.NODE_OPTIONS = `--require ${file}`;
}

beforeEach(async () => {
  machine = new Machine({ name: NAME, remote: null, env: { DISPLAY: ":made-up" } });
  log = join(machine.home, "shown");
  Object.assign(machine.env, {
    PATH: `${machine.home}/bin:${machine.env.PATH}`,
    HOOKLINE_HOME: machine.privateFolder,
  });
  pretend("linux");
  installNotifiers();
  await machine.run("init");
});
afterEach(() => machine.dispose());

test("is off until asked for, then tells of a wait and a finish once each, on the caller's desktop", async () => {
  await machine.fire(stop());
  await machine.resident();
  await machine.run("notify", "on");
  const waiting = notification("permission_prompt");
  await Promise.all([machine.fire(waiting), machine.fire(waiting)]);
  for (const type of ["idle_prompt", "auth_success"]) await machine.fire(notification(type));
  expect(await machine.fire(stop())).toMatchObject({ code: 0, stdout: "" });
  await expect
    .poll(titles)
    .toEqual(["Hookline", "Claude Code needs your permission", "Claude Code finished"]);
  expect(shown()[2]).toEqual([
    "notify-send",
    ":made-up",
    "--app-name=Hookline",
    "--",
    "Claude Code finished",
    'In a "b" $(touch x) &lt;i&gt;&amp;',
  ]);
  expect(machine.has("x")).toBe(false);
});

test("on macOS, the text is an argument and no part of the script", async () => {
  pretend("darwin");
  await machine.run("notify", "on", "--only", "waiting");
  await machine.fire(stop());
  await machine.fire(notification("idle_prompt"));
  await expect.poll(titles).toEqual(["Hookline", "Claude Code waits for your input"]);
  expect(shown()[1]).toEqual([
    "osascript",
    ...shown()[0]!.slice(1, -2),
    "Claude Code waits for your input",
    `In ${NAME}`,
  ]);
});

test("an agent that a gate holds, or that waits for a subagent, has not finished", async () => {
  await machine.run("notify", "on");
  await machine.fire({ ...stop(), background_tasks: [{ type: "subagent", status: "running" }] });
  await setGates(machine, [{ id: "ready", on: "stop", run: "test -f ready", stage: "block" }]);
  expect((await machine.fire(stop())).answer.decision).toBe("block");
  machine.write("ready", "");
  await machine.fire(stop());
  await expect.poll(titles).toEqual(["Hookline", "Claude Code finished"]);
  const stops = machine.spooled().filter(({ kind }) => kind === "stop");
  expect(stops.map(({ detail }) => detail)).toEqual(["unfinished", "unfinished", undefined]);
});

test("stays off where no notification can be shown", async () => {
  installNotifiers("exit 1");
  expect(await machine.cli(["notify", "on"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("libnotify"),
  });
  expect(JSON.parse(await machine.run("notify", "--json"))).toEqual({ desktop: [] });
});
