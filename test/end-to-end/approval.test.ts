/** Remote approval with the real recorder, server, client and browser. */
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, test } from "vitest";
import { asBrowser } from "../support/approvals";
import { findViolations, see, signInOnPage, startBrowser } from "../support/browser";
import { drive } from "../support/drive-claude.mjs";
import { randomId } from "../support/events";
import { Machine } from "../support/machine";
import { canRunClient, chromiumPath } from "../support/programs";
import { startReceiver } from "../support/receiver";
import { ADMIN, type Server, signIn, startServer } from "../support/server";

let server: Server, machine: Machine, phone: ReturnType<typeof asBrowser>;

beforeAll(async () => {
  server = await startServer();
  phone = asBrowser(server.url, await signIn(server, ADMIN));
});
afterAll(() => server.dispose());
beforeEach(async () => {
  // `login` adds the person's own install beside the project's.
  machine = new Machine();
  await machine.connect({ url: server.url, token: ADMIN.token });
  await machine.run("approval", "on");
});
afterEach(() => machine.dispose());

describe.skipIf(!canRunClient)("Claude Code", () => {
  const rule = (stage: string) => ({ id: "no-touch", stage, command: "touch *", message: "Leave it." });
  async function attempt(command = "touch made && echo it ran") {
    const steps = [{ tools: [{ name: "Bash", input: { command } }] }];
    const run = await drive({
      cwd: machine.repo,
      home: machine.home,
      steps,
      args: ["--permission-mode", "default"],
    });
    return { told: run.toolResults[0]!.text, hasRun: machine.has("made") };
  }

  test("runs a call that is allowed, having asked once with both installs present", async () => {
    expect(machine.hookCommands("PermissionRequest")).toHaveLength(2);
    expect(machine.readJson(".claude/settings.json").hooks.PermissionRequest[0].hooks[0].timeout).toBe(630);
    const running = attempt();
    const { id, call } = await phone.next();
    expect(call.fields).toEqual([{ name: "command", value: "touch made && echo it ran" }]);
    await phone.decide(id, "allow");
    expect(await running).toEqual({ told: "it ran", hasRun: true });
    expect(await phone.list()).toEqual([]);
  });

  test("tells the model of a denial, which is credited to the person", async () => {
    const running = attempt();
    await phone.decide((await phone.next()).id, "deny");
    const told = "The person denied this call from Hookline's approval page.";
    expect(await running).toEqual({ told, hasRun: false });
    await machine.run("flush");
    expect((await server.get("/blocked")).rows).toMatchObject([{ refusedBy: { person: 1 } }]);
  });

  test("after a timeout, tells the model what it would have with approval off", async () => {
    await machine.run("approval", "on", "--wait", "2");
    const running = attempt();
    const { id } = await phone.next();
    const timedOut = await running;
    expect((await phone.decide(id, "allow")).status).toBe(409);
    await machine.run("approval", "off");
    expect(timedOut).toEqual({ told: (await attempt()).told, hasRun: false });
    expect(timedOut.told).toMatch(/approval|permission/);
  });

  test("never asks about a blocked call", async () => {
    machine.setRules([rule("block")]);
    const { told, hasRun } = await attempt();
    expect([hasRun, await phone.list()]).toEqual([false, []]);
    expect(told).toContain("Hookline blocked `touch made` (rule no-touch). Leave it.");
  });

  test("does not run an allowed call whose rule reached block during the wait", async () => {
    const running = attempt();
    const { id } = await phone.next();
    machine.setRules([rule("block")]);
    await phone.decide(id, "allow");
    expect(await running).toEqual({
      told: "Hookline blocked `touch made` (rule no-touch). Leave it.",
      hasRun: false,
    });
  });
});

describe("the hook", () => {
  const requestOf = (command: string, fields: object = {}) =>
    machine.bash(command, {
      hook_event_name: "PermissionRequest",
      tool_use_id: undefined,
      session_id: randomId(),
      ...fields,
    });

  test("asks once when the same payload comes twice, and withdraws after a yes in the terminal", async () => {
    const call = machine.bash("make");
    await machine.fire(call);
    const request = requestOf("make", { session_id: call.session_id });
    const hooks = [machine.fire(request), machine.fire(request)];
    await Promise.race(hooks);
    const { id } = await phone.next();
    expect(await phone.list()).toHaveLength(1);
    await machine.fire({ ...call, hook_event_name: "PostToolUse", tool_response: {} });
    expect(await Promise.all(hooks)).toMatchObject([{ stdout: "" }, { stdout: "" }]);
    expect((await phone.get(id)).status).toBe("withdrawn");
  });

  test("withdraws a waiting request when approval is turned off", async () => {
    const hook = machine.fire(requestOf("make"));
    const { id } = await phone.next();
    await machine.run("approval", "off");
    expect([(await hook).stdout, (await phone.get(id)).status]).toEqual(["", "withdrawn"]);
  });

  test("leaves to the terminal what it cannot show, a question, and any call during a pause", async () => {
    const { answer } = await machine.fire(requestOf(`echo ${"long ".repeat(7000)}`));
    expect(answer).toEqual({ systemMessage: expect.stringContaining("cannot show this call whole") });
    expect((await machine.fire(requestOf("", { tool_name: "AskUserQuestion" }))).stdout).toBe("");
    await machine.run("pause");
    expect((await machine.fire(requestOf("make"))).stdout).toBe("");
    expect(await phone.list()).toEqual([]);
  });

  test.skipIf(!chromiumPath)("is answered from a phone, which shows the whole call as text", async () => {
    const receiver = await startReceiver();
    const { url, got } = receiver.inbox();
    const browser = await startBrowser();
    try {
      const page = await browser.newPage(server.url, { viewport: { width: 360, height: 700 } });
      const faults = async () => (await findViolations(page)).map(({ id }) => id);
      await page.goto("/settings/notifications");
      await signInOnPage(page, ADMIN);
      await page.getByLabel("Hosts on your own network").fill(receiver.host);
      await page.keyboard.press("Enter");
      await see(page.getByText("Saved")).toBeVisible();
      await page.getByRole("region", { name: "Your webhooks" }).getByRole("button", { name: "Add" }).click();
      await page.getByLabel("Name").fill("My chat");
      await page.getByLabel("Address").fill(url);
      await page.keyboard.press("Enter");
      await see(page.getByRole("button", { name: "Test My chat" })).toBeVisible();
      expect(await faults()).toEqual([]);
      // An open page would go to sign in by itself.
      await page.goto("about:blank");
      await page.context().clearCookies();

      const token = ["ghp", `${randomId()}abcd`].join("_");
      const hook = machine.fire(
        requestOf(`GH_TOKEN=${token} gh api\u202E <script> <<EOF\n${"w".repeat(300)}\nEOF`),
      );
      await expect.poll(() => got.length).toBe(1);
      await page.goto(/<(.*)\|/.exec(got[0].body.blocks[0].text.text)![1]!);
      await signInOnPage(page, ADMIN);
      await see(page.getByRole("definition").first()).toHaveText(
        `GH_TOKEN=[redacted] gh apiU+202E <script> <<EOF\n${"w".repeat(300)}\nEOF`,
      );
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
      expect([await faults(), (await phone.list()).length, got[0].raw.includes(token)]).toEqual([
        [],
        1,
        false,
      ]);
      await page.goto("/commands");
      await page.getByRole("link", { name: "1 waiting" }).click();
      await page.getByRole("link", { name: "GH_TOKEN" }).click();
      await page.getByRole("button", { name: "Allow once" }).click();
      await see(page.getByRole("heading", { name: "Allowed once" })).toBeVisible();
      expect((await hook).answer.hookSpecificOutput.decision).toEqual({ behavior: "allow" });
      expect(browser.errors).toEqual([]);
    } finally {
      receiver.close();
      await browser.close();
    }
  });

  test("decides nothing when the server is down", async () => {
    await server.stop();
    const { code, answer } = await machine.fire(requestOf("make"));
    expect([code, answer]).toEqual([0, { systemMessage: expect.stringContaining("could not ask") }]);
  });
});
