/** One rule's life, in order, with the real recorder and a real browser. The commands are only ever text. */
import type { Page } from "@playwright/test";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import {
  type Browser,
  cellsOf,
  moveRule,
  openView,
  see,
  signInOnPage,
  startBrowser,
} from "../support/browser";
import { randomId } from "../support/events";
import { Machine } from "../support/machine";
import { chromiumPath } from "../support/programs";
import { ADMIN, addPerson, type Server, startServer } from "../support/server";

describe.skipIf(!chromiumPath)("a rollout", () => {
  let server: Server, browser: Browser, page: Page, machine: Machine, rule: string;

  /** Starts a call in a session of its own, and returns the hook's answer. */
  async function attempt(command: string) {
    const { answer } = await machine.fire(machine.bash(command, { session_id: randomId() }));
    return answer?.hookSpecificOutput.permissionDecision ?? (answer ? "warning" : "silence");
  }

  beforeAll(async () => {
    [server, browser, machine] = [await startServer(), await startBrowser(), new Machine()];
    await machine.connect({ url: server.url, token: ADMIN.token });
    for (let index = 0; index < 8; index++) {
      const session_id = randomId();
      await machine.fire(machine.bash(`npm publish --tag v${index}`, { session_id }));
      await machine.fire(machine.payload("Interrupt-prompt-rejected", { session_id }));
    }
    await machine.run("flush");
    page = await browser.newPage(server.url);
    await page.goto("/suggestions");
    await signInOnPage(page, ADMIN);
  });
  afterAll(async () => {
    await browser.close();
    await machine.dispose();
    await server.dispose();
  });

  test("a suggestion opens a draft, which is backtested and starts at log", async () => {
    await page
      .getByRole("listitem")
      .filter({ hasText: "npm publish" })
      .getByRole("button", { name: "Draft a rule" })
      .click();
    const backtest = page.getByRole("region", { name: "Backtest" });
    await see(backtest.getByRole("definition")).toHaveText(["8", "1", "8"]);
    await see(backtest.locator("mark").first()).toContainText("npm publish");
    await page.getByLabel("Try a command").fill("cd web && sudo npm publish");
    await see(page.getByRole("dialog").getByRole("status")).toContainText("Matches");
    await page.getByLabel("Try a command").fill("echo npm publish");
    await see(page.getByRole("dialog").getByRole("status")).toHaveText("No match");
    rule = await page.getByLabel("Name").inputValue();
    await page.getByRole("button", { name: "Publish" }).click();
    await see(page.getByText("Not ready for warn")).toBeVisible();
    await machine.run("pull");
    expect(await attempt("npm publish")).toBe("silence");
    await see(page.getByRole("link", { name: /^Hits at log 1 / })).toBeVisible();
  });

  test("at warn, a hit is marked wrong and becomes an exception, which restarts the evidence", async () => {
    await moveRule(page, rule, "warn", "Let us see");
    await machine.run("pull");
    expect([await attempt("npm publish"), await attempt("npm publish --dry-run")]).toEqual([
      "warning",
      "warning",
    ]);
    const hit = cellsOf(page, "Latest hits", "npm publish --dry-run");
    await hit.getByRole("button", { name: "Mark wrong" }).click();
    await see(page.getByRole("link", { name: /^Marked wrong 50%/ })).toBeVisible();
    await hit.getByRole("button", { name: "Add exception" }).click();
    await see(page.getByLabel("Except this command")).toHaveValue("npm publish --dry-run");
    await page.getByLabel("Reason").fill("A dry run is harmless");
    await page.getByRole("button", { name: "Publish" }).click();
    await see(page.getByRole("link", { name: /^Hits at warn 0 / })).toBeVisible();
    await machine.run("pull");
    expect(await attempt("npm publish --dry-run")).toBe("silence");
  });

  test("a member proposes the block, and an admin publishes it", async () => {
    const theirPage = await browser.newPage(server.url);
    await theirPage.goto("/policy");
    await signInOnPage(theirPage, await addPerson(server, "member", "Sample Member"));
    await theirPage
      .getByRole("group", { name: `Stage of ${rule}` })
      .getByRole("button", { name: "block" })
      .click();
    await theirPage.getByLabel("Reason").fill("Releases go through CI");
    await theirPage.getByRole("button", { name: "Propose" }).click();
    await see(theirPage.getByRole("button", { name: "Withdraw" })).toBeVisible();
    await theirPage.close();

    await openView(page, "Policy");
    await page.getByRole("region", { name: "Proposals" }).getByRole("button", { name: "Publish" }).click();
    await see(page.getByText("Version 5 is published, and runs on 0 of 1 machine")).toBeVisible();
  });

  test("it is exported, and adoption shows when it is enforced", async () => {
    await page.getByRole("button", { name: "Export" }).click();
    await see(page.getByRole("figure", { name: "policy.json" })).toContainText(
      `"id": "${rule}", "stage": "block"`,
    );
    await page.keyboard.press("Escape");
    await page.getByRole("button", { name: "Adoption" }).click();
    await see(page.getByText("v4, behind")).toBeVisible();
    await machine.run("pull");
    expect([await attempt("npm publish"), await attempt("npm publish --dry-run")]).toEqual([
      "deny",
      "silence",
    ]);
    await see(page.getByText("v5, the latest")).toBeVisible();
  });

  test("the history shows why and what, and rolls it back", async () => {
    await page.getByRole("button", { name: "History" }).click();
    const promotion = page.getByRole("listitem", { name: "Version 5" });
    await see(promotion).toContainText("Without enough evidence");
    await see(promotion).toContainText("proposed by Sample Member");
    await promotion.getByRole("button", { name: "Diff" }).click();
    await see(promotion.locator("pre")).toHaveText(/^- .*"warn".*\+ .*"block"/);
    await page
      .getByRole("listitem", { name: "Version 4" })
      .getByRole("button", { name: "Roll back" })
      .click();
    await page.getByLabel("Reason").fill("Too soon");
    await page.getByRole("button", { name: "Publish" }).click();
    await see(page.getByRole("listitem", { name: "Version 6" })).toContainText("Rolled back to version 4");
    await machine.run("pull");
    expect(await attempt("npm publish")).toBe("warning");
    expect(browser.errors).toEqual([]);
  });
});
