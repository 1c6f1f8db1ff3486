import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { readGate } from "@/core/policy";
import { fromDraft, toDraft } from "@/features/gates/gate-draft";
import { RECIPES } from "@/features/gates/recipes";
import {
  type Browser,
  cellsOf,
  moveRule,
  openPage,
  see,
  signInOnPage,
  startBrowser,
} from "../support/browser";
import { newSession } from "../support/events";
import { chromiumPath } from "../support/programs";
import { connectRepo } from "../support/recorded-session";
import { ADMIN, type Server, startServer } from "../support/server";

test("every recipe is a valid gate, and comes through the form unchanged", () => {
  for (const recipe of Object.values(RECIPES))
    expect(readGate(fromDraft(toDraft({ ...recipe, stage: "log" })))).toEqual({
      ...recipe,
      stage: recipe.prompt ? "warn" : "log",
    });
});

describe.skipIf(!chromiumPath)("in a browser", { timeout: 120_000 }, () => {
  let server: Server, browser: Browser, page: Awaited<ReturnType<Browser["newPage"]>>;
  let shop: Awaited<ReturnType<typeof connectRepo>>;
  beforeAll(async () => {
    [server, browser] = await Promise.all([startServer(), startBrowser()]);
    shop = await connectRepo(server, { rules: [{ id: "git-force-push", stage: "block" }] });
    page = await browser.newPage(server.url);
    await page.goto("/");
    await signInOnPage(page, ADMIN);
    await see(page.getByRole("navigation", { name: "Main" })).toBeVisible();
  });
  afterAll(() => Promise.all([browser.close(), server.dispose()]));

  const published = async () => (await server.get(`/policies?repo=${shop.repo.key}`)).policy;
  async function publish() {
    await page.getByLabel("Reason").fill("Because");
    await page.getByRole("button", { name: "Publish" }).click();
  }

  test("a gate goes from a recipe to block, and its failures to a line for CLAUDE.md", async () => {
    await openPage(page, "/gates");
    await page.getByRole("button", { name: "Create gate" }).click();
    await page.getByLabel("Start from").selectOption("Lint before a commit");
    await page.getByLabel("Timeout").fill("soon");
    await publish();
    await see(page.getByRole("dialog").getByRole("alert")).toContainText('"timeout" must be a whole number');
    await page.getByLabel("Timeout").fill("90");
    await publish();
    await see(cellsOf(page, "Gates", "lint").nth(2)).toHaveText("log");

    const { event } = newSession(shop.repo, Date.now());
    const gate = {
      on: "commit",
      stage: "log",
      result: "failed",
      durationMs: 40_000,
      excerpt: "a.ts:1 <b>unused</b>",
    };
    await server.post("/events", {
      events: [1, 2, 3].map(() => event({ kind: "gate", detail: "lint", gate })),
    });
    await see(cellsOf(page, "Gates", "lint").nth(7)).toHaveText("Slow40.0 s");
    await page.getByRole("link", { name: "lint" }).click();
    await see(page.getByRole("dialog")).toContainText(/Not ready for warn.*3 runs/);
    await moveRule(page, "lint", "block", "It finds real mistakes");
    await page.getByRole("button", { name: "Edit" }).click();
    await page.getByLabel("Files").fill("src/**\ntest/**");
    await publish();
    await expect
      .poll(async () => (await published()).gates)
      .toEqual([
        {
          id: "lint",
          on: "commit",
          files: ["src/**", "test/**"],
          run: "npm run lint",
          stage: "block",
          timeout: 90,
        },
      ]);

    await openPage(page, "/gates");
    await cellsOf(page, "Gates", "lint").nth(4).getByRole("link").click();
    await see(page.getByRole("table", { name: "Events" }).getByText("Gate failed")).toHaveCount(3);
    await page.getByRole("table", { name: "Events" }).getByRole("link", { name: "lint" }).first().click();
    await see(page.getByRole("figure", { name: "Error lines" })).toContainText(gate.excerpt);

    await openPage(page, "/suggestions?show=lines");
    await page.getByRole("button", { name: "Copy" }).click();
    await expect
      .poll(() => page.evaluate(() => navigator.clipboard.readText()))
      .toBe("- Run `npm run lint` before you commit.\n");
    expect(browser.errors).toEqual([]);
  });

  test("the rule editor tries a rewrite, publishes it, and keeps it through another edit", async () => {
    await openPage(page, `/policy/git-force-push?repo=${shop.id}`);
    await page.getByRole("button", { name: "Edit" }).click();
    await page.getByRole("button", { name: "Add replacement" }).click();
    await page.getByLabel("Words to replace 1").fill("-f");
    await page.getByLabel("Replacement 1", { exact: true }).fill("--force-with-lease");
    await page.getByLabel("Try a command").fill("git push -fu");
    await see(page.getByText("It is not corrected")).toBeVisible();
    await page.getByLabel("Try a command").fill("rm -f x && git push -f");
    await see(page.getByText("rm -f x && git push --force-with-lease")).toBeVisible();
    await publish();
    await see(page.getByText("-f → --force-with-lease")).toBeVisible();
    await page.getByRole("button", { name: "Edit" }).click();
    await page.getByLabel("Message").fill("Shared branches");
    await publish();
    await expect
      .poll(async () => (await published()).rules)
      .toEqual([
        {
          id: "git-force-push",
          stage: "block",
          message: "Shared branches",
          rewrite: { "-f": "--force-with-lease" },
        },
      ]);
    expect(browser.errors).toEqual([]);
  });
});
