import { existsSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { type Browser, findViolations, openPage, see, signInOnPage, startBrowser } from "../support/browser";
import { chromiumPath } from "../support/programs";
import { ADMIN, spawnServe } from "../support/server";

describe("the demo", { timeout: 180_000 }, () => {
  const scratch = mkdtempSync(join(tmpdir(), "hookline-demo-test-"));
  let server: ReturnType<typeof spawnServe>, url: string;
  const get = async (path: string) =>
    (await fetch(`${url}/api/v1${path}`, { headers: { authorization: `Bearer ${ADMIN.token}` } })).json();

  beforeAll(async () => {
    server = spawnServe(["--port", "0", "--demo", "--data", join(scratch, "real")], {
      TMPDIR: scratch,
      DATABASE_URL: "postgres://127.0.0.1:1/real",
      HOOKLINE_ADMIN_EMAIL: ADMIN.email,
      HOOKLINE_ADMIN_PASSWORD: ADMIN.password,
      HOOKLINE_ADMIN_TOKEN: ADMIN.token,
    });
    url = await server.ready;
  });
  afterAll(() => {
    server.child.kill();
    rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
  });

  test("fills every view and every stage", async () => {
    for (const list of [
      "commands",
      "tools",
      "servers",
      "files",
      "folders",
      "episodes",
      "blocked",
      "sessions",
      "usage",
      "events",
      "suggestions",
      "coverage",
      "suggestions/lines",
      "gates",
    ]) {
      expect((await get(`/${list}`)).rows.length, list).toBeGreaterThan(0);
    }
    const { proposals: _proposals, ...attention } = await get("/attention");
    for (const [kind, items] of Object.entries(attention)) expect(items, kind).not.toEqual([]);
    const statuses = (await get("/coverage?by=machine")).rows.map(({ status }: any) => status);
    expect(statuses).toEqual(expect.arrayContaining(["faulty", "quiet"]));
    const { rows } = await get("/repos/1/rules?days=90");
    const stagesWithHits = rows
      .filter(({ rule, hits }: any) => hits[rule.stage])
      .map(({ rule }: any) => rule.stage);
    expect(new Set(stagesWithHits)).toEqual(new Set(["log", "warn", "ask", "block"]));
  });

  describe.skipIf(!chromiumPath)("in a browser", () => {
    let browser: Browser;
    beforeAll(async () => void (browser = await startBrowser()));
    afterAll(() => browser.close());

    async function signedIn(options: object) {
      const page = await browser.newPage(url, options);
      await page.goto("/");
      await signInOnPage(page, ADMIN);
      await see(page.getByText("The team and all of its data are made up")).toBeVisible();
      return page;
    }

    async function seriousFaults(page: Page) {
      return (await findViolations(page))
        .filter(({ impact }) => impact === "serious" || impact === "critical")
        .map(({ id, nodes }) => `${id}: ${nodes[0]!.html.slice(0, 160)} ${nodes[0]!.failureSummary}`);
    }

    test.for([
      ["light", 1280],
      ["dark", 375],
    ] as const)(
      "each page is accessible, fits and logs nothing: %s, %i pixels wide",
      async ([colorScheme, width]) => {
        const page = await signedIn({ colorScheme, viewport: { width, height: 800 } });
        const [{ session }] = (await get("/sessions")).rows;
        const [{ id }] = (await get("/events?measure=warnings")).rows;
        const pages = [
          "/",
          "/commands",
          "/commands?family=pytest",
          "/files",
          "/files?episodes=breaks",
          "/blocked",
          "/sessions",
          "/sessions?show=cost",
          `/sessions/${session}`,
          "/events",
          `/events?event=${id}`,
          "/suggestions",
          "/suggestions?show=lines",
          "/gates",
          "/gates?repo=1&gate=format&of=1",
          "/policy",
          "/policy?show=history",
          "/policy?show=adoption",
          "/policy/recursive-delete",
          "/settings/account",
          "/settings/team",
          "/settings/tokens",
          "/settings/prices",
          "/settings/audit",
          "/coverage",
        ];
        const isWhole = (element: Element) =>
          element.scrollWidth <= element.clientWidth && element.getBoundingClientRect().right <= innerWidth;
        const alsoCheck: Record<string, () => Promise<void>> = {
          "/": async () => {
            const card = page.getByRole("region", { name: "Needs attention" });
            await see(card).toContainText(`${await card.getByRole("listitem").count()} items`);
            await see(card.getByText("Has a fault")).toBeVisible();
            await card.getByRole("button", { name: /^\d+ more/ }).click();
            await expect
              .poll(() => card.getByRole("list").evaluate((list) => list.scrollTop))
              .toBeGreaterThan(0);
          },
          "/commands": () =>
            see(page.getByRole("row", { name: /^git commit/ })).toContainText(/\d+ of \d+ timed/),
          "/files": async () => {
            const tiles = page.getByRole("region", { name: "Where edits break things" }).getByRole("link");
            await see(tiles.nth(3)).toBeVisible();
            for (const tile of await tiles.all())
              expect(await tile.getByText(/\d+ break/).evaluate(isWhole)).toBe(true);
          },
          "/sessions": async () =>
            expect(await page.getByRole("cell", { name: "$" }).first().evaluate(isWhole)).toBe(true),
          "/suggestions": async () => {
            await see(page.getByRole("heading", { name: "gh pr view" })).toHaveText(/in 3 repositories/);
            const fragile = page.getByRole("listitem").filter({ hasText: "See the breaks" }).first();
            const [, breaks] = /broke a check (\d+)/.exec(await fragile.innerText())!;
            await fragile.getByRole("link").click();
            await see(page.getByRole("dialog")).toContainText(new RegExp(`${breaks} breaks in \\w+`));
          },
          "/coverage": () =>
            see(page.getByRole("row", { name: ", behind" }).first()).toContainText("git pull"),
        };
        for (const path of pages) {
          await openPage(page, path);
          expect.soft(await seriousFaults(page), path).toEqual([]);
          expect.soft(await page.evaluate(() => document.documentElement.scrollWidth), path).toBe(width);
          await alsoCheck[path]?.();
        }
        expect(browser.errors).toEqual([]);
        await page.close();
      },
    );

    test("a command becomes a rule, and is promoted, by keyboard alone", async () => {
      const page = await signedIn({});
      const { keyboard } = page;
      async function tabTo(target: ReturnType<Page["locator"]>) {
        await see(target).toBeVisible();
        for (
          let presses = 0;
          presses < 80 && !(await target.evaluate((element) => element === document.activeElement));
          presses++
        )
          await keyboard.press("Tab");
        await see(target).toBeFocused();
      }
      async function choose(text: string, option: string) {
        await keyboard.press("Control+k");
        await keyboard.type(text);
        await see(page.getByRole("option", { selected: true, name: option })).toBeVisible();
        await keyboard.press("Enter");
      }
      await openPage(page, "/");
      await choose("repo:storefront", "storefront");
      await see(page).toHaveURL("/?repo=1");
      await choose("Commands", "Commands");
      const first = page.getByRole("table", { name: "Command families" }).getByRole("link").first();
      await see(first).toBeVisible();
      await keyboard.press("j");
      await see(first).toBeFocused();
      await tabTo(page.getByRole("button", { name: "Create rule" }).first());
      await keyboard.press("Enter");
      await see(page.getByRole("list", { name: "Samples" })).toBeVisible();
      await see(page.getByRole("button", { name: "Publish" })).toBeInViewport({ ratio: 1 });
      expect(await seriousFaults(page)).toEqual([]);
      await tabTo(page.getByLabel("Reason"));
      await keyboard.type("By keyboard\n");
      const warn = page.getByRole("group", { name: "Stage of" }).getByRole("button", { name: "warn" });
      await tabTo(warn);
      await keyboard.press("Enter");
      await see(page.getByLabel("Reason")).toBeFocused();
      await keyboard.type("Again by keyboard\n");
      await see(warn).toHaveAttribute("aria-pressed", "true");
      await see(warn).toBeFocused();
    });
  });

  test("touches no real data, and leaves none of its own", async () => {
    server.child.kill();
    expect((await server.exited).code).toBe(0);
    expect(existsSync(join(scratch, "real"))).toBe(false);
    expect(readdirSync(scratch).filter((name) => name.includes("demo"))).toEqual([]);
  });
});
