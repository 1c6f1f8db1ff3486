import { readFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import {
  type Browser,
  cellsOf,
  findViolations,
  openPage,
  see,
  signInOnPage,
  startBrowser,
} from "../support/browser";
import { newRepo, newSession } from "../support/events";
import { Machine } from "../support/machine";
import { chromiumPath } from "../support/programs";
import { addPerson, ADMIN, type Server, startServer } from "../support/server";

describe.skipIf(!chromiumPath)("privacy, in a browser", () => {
  let server: Server, browser: Browser, page: Page;
  const machine = new Machine();

  beforeAll(async () => {
    [server, browser] = await Promise.all([startServer(), startBrowser()]);
    const [ann, repo] = [await addPerson(server, "member", "Ann Example"), newRepo()];
    await machine.connect({ url: server.url, token: ann.machineToken });
    await server.post(
      "/events",
      { events: [newSession(repo).run("deploy", "ok", 1, "deploy plum-orchard")] },
      ann.machineToken,
    );
    await server.post("/events", {
      events: [newSession(repo).run("make"), newSession(repo, Date.now() - 200 * 86_400_000).run("make")],
    });
    page = await browser.newPage(server.url);
    await page.goto("/settings/privacy");
    await signInOnPage(page, ADMIN);
    await see(page.getByRole("heading", { name: "Retention" })).toBeVisible();
  });
  afterAll(async () => {
    await Promise.all([browser.close(), machine.dispose()]);
    await server.dispose();
    expect(browser.errors).toEqual([]);
  });

  const press = (name: string) => page.getByRole("button", { name, exact: true }).last().click();
  async function expectAccessible() {
    const violations = await findViolations(page);
    expect(violations.filter(({ impact }) => impact === "serious" || impact === "critical")).toEqual([]);
  }

  test("a pause shows in Events and on Coverage, and is no session", async () => {
    await machine.run("pause");
    await openPage(page, "/events");
    await see(cellsOf(page, "Events", "Recording paused")).toContainText(["Ann Example"]);
    expect((await server.get("/coverage?status=paused")).rows).toMatchObject([{ person: "Ann Example" }]);
    expect((await server.get("/sessions")).total).toBe(2);
  });

  test("an admin scrubs a string and hides names", async () => {
    await openPage(page, "/settings/privacy");
    await expectAccessible();
    await press("Scrub a string");
    await page.getByLabel("The exact string").fill("plum-orchard");
    await page.keyboard.press("Enter");
    await see(page.getByText("It is in 1 event.")).toBeVisible();
    await expectAccessible();
    await press("Scrub");
    await see(page.getByText("Scrubbed from 1 event.")).toBeVisible();
    await page.keyboard.press("Escape");
    await press("Hide names");
    await press("Hide names");
    await see(page.getByRole("button", { name: "Show names" })).toBeVisible();

    await openPage(page, "/events");
    await see(cellsOf(page, "Events", "deploy [redacted]")).toContainText(["Someone"]);
    expect(await page.content()).not.toContain("Ann Example");
  });

  test("a range past retention is labelled", async () => {
    await openPage(page, "/settings/privacy");
    await press("Change");
    await page.getByLabel("Keep events for").selectOption("3 months");
    await press("Save and delete");
    await see(page.getByText("there are totals only")).toBeVisible();
    await openPage(page, "/commands?days=365");
    await see(page.getByRole("note")).toContainText("Totals only");
    await see(cellsOf(page, "Command families", "make")).toContainText(["2"]);
    await page.getByLabel("Date range").selectOption("Last 30 days");
    await see(page.getByRole("note")).toHaveCount(0);
  });

  test("a person downloads their data, then deletes it", async () => {
    await openPage(page, "/settings/privacy");
    const [download] = await Promise.all([
      page.waitForEvent("download"),
      page.getByRole("link", { name: "Export" }).click(),
    ]);
    expect(readFileSync(await download.path(), "utf8")).toMatch(
      /"target":"make".*\n\{"type":"end","events":1\}\n$/,
    );
    await press("Delete");
    await page.getByLabel("to confirm").fill(ADMIN.email);
    await page.keyboard.press("Enter");
    await see(page.getByText("Deleted 1 event.")).toBeVisible();
  });
});
