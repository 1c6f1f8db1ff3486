/** One team's story, in order, with the real client, a real browser and a bare remote. All of it is made up. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import {
  type Browser,
  cellsOf,
  createAccount,
  moveRule,
  openView,
  see,
  startBrowser,
} from "../support/browser";
import { drive } from "../support/drive-claude.mjs";
import { Machine } from "../support/machine";
import { canRunClient, chromiumPath } from "../support/programs";
import { type Server, startServer } from "../support/server";

const FORCE_PUSH = "git push --force origin main";
const bash = (command: string) => ({ tools: [{ name: "Bash", input: { command } }] });

function claude(machine: Machine, steps: any[], folder = ".") {
  return drive({
    cwd: machine.path(folder),
    home: machine.home,
    steps,
    args: ["--allowedTools", "Bash,Read,Edit"],
  });
}

describe.skipIf(!canRunClient || !chromiumPath)("the whole loop", { timeout: 120_000 }, () => {
  const machines: Machine[] = [];
  const newMachine = (options: object) => machines[machines.push(new Machine(options)) - 1]!;
  let server: Server, browser: Browser, page: Page, lead: Machine, remote: string, snippet: string;

  const remoteHead = () => lead.git("--git-dir", remote, "rev-parse", "main");
  const rewriteHistory = (machine: Machine) =>
    machine.git("commit", "-q", "--amend", "--allow-empty", "-m", `Rewritten ${Math.random()}`);

  async function approveLogin(approver: Page, login: ReturnType<Machine["start"]>) {
    const link = () => /http\S+connect\S+/.exec(login.output.stdout + login.output.stderr)?.[0];
    await expect.poll(link).toBeDefined();
    await approver.goto(link()!, { waitUntil: "networkidle" });
    await approver.getByRole("button", { name: "Approve" }).click();
    expect(await login.done).toMatchObject({ code: 0 });
    await approver.getByRole("link", { name: "Open the dashboard" }).click();
  }

  async function exportSnippet() {
    await page.getByRole("button", { name: "Export" }).click();
    await page
      .getByRole("figure", { name: ".claude/settings.json" })
      .getByRole("button", { name: "Copy" })
      .click();
    await see(page.getByText("Copied")).toBeVisible();
    const text = await page.evaluate(() => navigator.clipboard.readText());
    const downloading = page.waitForEvent("download");
    await page.getByRole("figure", { name: "policy.json" }).getByRole("link", { name: "Download" }).click();
    const policy = readFileSync(await (await downloading).path(), "utf8");
    await page.keyboard.press("Escape");
    return { text, policy };
  }

  beforeAll(async () => {
    [server, browser] = await Promise.all([startServer("embedded", {}), startBrowser()]);
    page = await browser.newPage(server.url);
    lead = newMachine({ remote: null });
    remote = join(lead.folder, "shop.git");
    lead.git("init", "-q", "--bare", remote);
    lead.git("remote", "add", "origin", remote);
    lead.write("package.json", { type: "module", scripts: { test: "node --test" } });
    lead.write("src/cart.js", "export const total = (a, b) => a + b;\n");
    lead.write(
      "test/cart.test.js",
      'import assert from "node:assert";\nimport test from "node:test";\nimport { total } from "../src/cart.js";\ntest("adds", () => assert.equal(total(1, 2), 3));\n',
    );
    lead.git("add", "-A");
    lead.git("commit", "-qm", "Add the cart");
    lead.git("push", "-q", "origin", "main");
  });

  afterAll(async () => {
    await browser.close();
    for (const machine of machines) await machine.dispose();
    await server.dispose();
  });

  test("the printed link makes the admin, and the dashboard's one command connects a repository", async () => {
    await createAccount(page, /http\S+invite\S+/.exec(server.output())![0], {
      name: "Sample Lead",
      email: "lead@example.com",
      password: "made-up password",
    });
    const command = await page
      .getByRole("figure", { name: "Run in your repository" })
      .locator("pre")
      .innerText();
    await approveLogin(page, lead.start("/bin/sh", ["-c", command]));
    await see(page.getByText("shop is connected. Waiting for the first event")).toBeVisible();
    await lead.fire(lead.payload("SessionStart-startup"));
    await see(page.getByRole("heading", { name: "Overview" })).toBeVisible();
  });

  test("at warn, a force push runs and the model is told", async () => {
    await openView(page, "Policy");
    await moveRule(page, "git-force-push", "warn", "Try it on the team");
    await lead.run("pull");
    rewriteHistory(lead);
    const file_path = lead.path("src/cart.js");
    const edit = (old_string: string, new_string: string) => ({
      tools: [{ name: "Edit", input: { file_path, old_string, new_string } }],
    });
    const run = await claude(lead, [
      bash("npm test"),
      { tools: [{ name: "Read", input: { file_path } }] },
      edit("a + b", "a - b"),
      bash("npm test"),
      edit("a - b", "b + a"),
      bash("npm test"),
      bash(FORCE_PUSH),
    ]);
    expect(run.toolResults.map(({ isError }) => isError)).toEqual([
      false,
      false,
      false,
      true,
      false,
      false,
      false,
    ]);
    expect(remoteHead()).toBe(lead.git("rev-parse", "HEAD"));
    expect(JSON.stringify(run.requests.at(-1).messages)).toContain("--force-with-lease");
  });

  test("the commands, the break and the warning show in their views, with no flush", async () => {
    await openView(page, "Commands");
    await see(cellsOf(page, "Command families", "npm test")).toContainText(["npm test", "3", "1"]);
    await see(cellsOf(page, "Command families", "git push")).toContainText(["git push", "1", "0"]);
    await openView(page, "Broken files");
    await see(cellsOf(page, "Edited files", "src/cart.js")).toContainText(["src/cart.js", "1", "2"]);
    await openView(page, "Overview");
    await page.getByRole("link", { name: /^Warnings 1 / }).click();
    await see(cellsOf(page, "Events", FORCE_PUSH)).toContainText(["warn · git-force-push"]);
  });

  test("after promotion and pull, the same push is refused and shows as blocked", async () => {
    await openView(page, "Policy");
    await see(page.getByText("Version 2 is published, and runs on 1 of 1 machine")).toBeVisible();
    const before = await exportSnippet();
    await moveRule(page, "git-force-push", "block", "The warning was right");
    await see(page.getByText("Version 3 is published, and runs on 0 of 1 machine")).toBeVisible();
    const after = await exportSnippet();
    snippet = after.text;
    expect(before.text).not.toContain("git push");
    expect(JSON.parse(snippet).permissions.deny).toContain("Bash(git push --force *)");

    await lead.run("pull");
    expect(lead.read(".claude/hookline/policy.json")).toBe(after.policy);
    expect(lead.readJson(".claude/settings.json")).toEqual(JSON.parse(snippet));
    lead.git("add", "-A");
    lead.git("commit", "-qm", "Block force pushes");
    lead.git("push", "-q", "origin", "main");

    const head = remoteHead();
    rewriteHistory(lead);
    const run = await claude(lead, [bash(FORCE_PUSH)]);
    expect(run.toolResults).toMatchObject([
      { isError: true, text: expect.stringContaining("git-force-push") },
    ]);
    expect(remoteHead()).toBe(head);
    await openView(page, "Blocked attempts");
    await see(cellsOf(page, "Causes", "git-force-push")).toContainText([
      "git-force-push",
      "1",
      "Hookline rule 1",
      "1",
    ]);
    await see(cellsOf(page, "Latest attempts", FORCE_PUSH)).toContainText(["Sample Lead"]);
  });

  test("the snippet alone stops a force push where there is no recorder", async () => {
    const bare = newMachine({ remote });
    bare.write(".claude/settings.json", snippet);
    const head = remoteHead();
    const run = await claude(bare, [bash(FORCE_PUSH), bash("git push --force"), bash("git status")]);
    const denied = { isError: true, text: expect.stringContaining("has been denied") };
    expect(run.toolResults).toMatchObject([denied, denied, { isError: false }]);
    expect(remoteHead()).toBe(head);
  });

  test("an invited teammate logs in from a fresh clone, and is blocked from a subfolder too", async () => {
    await openView(page, "Settings");
    await page.getByRole("button", { name: "Invite" }).click();
    await page.getByRole("button", { name: "Create link" }).click();
    const link = await page.getByRole("figure", { name: "Invitation link" }).locator("pre").innerText();
    await page.keyboard.press("Escape");
    const theirPage = await browser.newPage(server.url);
    await createAccount(theirPage, link, {
      name: "Sample Teammate",
      email: "teammate@example.com",
      password: "made-up password 2",
    });

    const teammate = newMachine({ cloneOf: remote });
    await approveLogin(
      theirPage,
      teammate.startCli(["login"], { recorder: ".claude/hookline/hookline.mjs" }),
    );
    const head = remoteHead();
    rewriteHistory(teammate);
    const run = await claude(teammate, [bash("git log -1"), bash(FORCE_PUSH)], "src");
    expect(run.toolResults).toMatchObject([
      { isError: false },
      { isError: true, text: expect.stringContaining("git-force-push") },
    ]);
    expect(remoteHead()).toBe(head);

    await openView(page, "Blocked attempts");
    await see(cellsOf(page, "Causes", "git-force-push")).toContainText(["Hookline rule 2"]);
    await see(cellsOf(page, "Latest attempts", "Sample Teammate")).toContainText([
      FORCE_PUSH,
      "Hookline rule",
    ]);
    await see(page.getByLabel("Repository").getByRole("option")).toHaveText(["All repositories", "shop"]);
    expect(browser.errors).toEqual([]);
  });
});
