import type { Page } from "@playwright/test";
import { afterAll, afterEach, beforeAll, describe, expect, test } from "vitest";
import { presetPolicy } from "@/core/policy";
import { type Browser, cellsOf, openView, see, signInOnPage, startBrowser } from "../support/browser";
import { newRepo, newSession } from "../support/events";
import { chromiumPath } from "../support/programs";
import { ADMIN, addPerson, type Server, startServer } from "../support/server";

const MARKUP = "<script>document.title='x'</script><img src=x>";

describe.skipIf(!chromiumPath)("the dashboard", () => {
  let server: Server, browser: Browser, page: Page;

  beforeAll(async () => {
    [server, browser] = await Promise.all([startServer(), startBrowser()]);
    const [shop, blog] = [newRepo("shop"), newRepo("blog")];
    await server.post("/policies", { repo: shop, policy: presetPolicy("observe") });
    const { run, check, edit, ended } = newSession(shop);
    const refused = ended(
      { tool: "Bash", target: "npm publish", runs: [{ family: "npm publish" }] },
      { status: "refused", refusedBy: "person" },
    );
    const old = newSession(blog, Date.now() - 10 * 86_400_000);
    await server.post("/events", {
      events: [
        run("npm install"),
        run("echo", "ok", 1, `echo ${MARKUP}`),
        check("passed"),
        edit("app/[id]/page.tsx"),
        check("failed"),
        refused,
        old.event({ kind: "call", call: { tool: "Bash", target: "ls docs" } }),
        old.run("hugo"),
      ],
    });
    page = await browser.newPage(server.url);
    await page.goto("/");
    await signInOnPage(page, ADMIN);
    await see(page.getByRole("heading", { name: "Overview" })).toBeVisible();
  });
  afterEach(() => expect(browser.errors.splice(0)).toEqual([]));
  afterAll(async () => {
    await browser.close();
    await server.dispose();
  });

  test("signing in refuses a wrong password, returns to the page asked for, and never leaves the site", async () => {
    const other = await browser.newPage(server.url);
    await other.goto("/commands?days=7");
    await signInOnPage(other, { ...ADMIN, password: "wrong" });
    await see(other.getByText("do not match an account")).toBeVisible();
    await signInOnPage(other, ADMIN);
    await see(other).toHaveURL("/commands?days=7");
    await see(other.getByRole("link", { name: "npm install" })).toBeVisible();
    // The session ends, and the page's next read is refused, before the answer arrives.
    await other.route("**/api/auth/signout", async (route) => {
      const response = await route.fetch();
      await other.context().clearCookies();
      await other.waitForResponse((read) => read.status() === 401);
      await route.fulfill({ response });
    });
    await other.getByRole("button", { name: "Sign out" }).click();
    await see(other).toHaveURL("/sign-in");
    await other.goto("/sign-in?next=//127.0.0.1:1/");
    await signInOnPage(other, ADMIN);
    await see(other).toHaveURL("/");
  });

  test("filters live in the URL, through Back, a reload and a change of page", async () => {
    await page.goto("/commands");
    const hugo = page.getByRole("link", { name: "hugo" });
    await see(hugo).toBeVisible();
    await page.getByLabel("Date range").selectOption("Last 7 days");
    await see(hugo).toBeHidden();
    await page.getByLabel("Repository").selectOption("blog");
    await see(page.getByText("Nothing matches")).toBeVisible();
    await page.goBack();
    await page.getByLabel("Person").selectOption("admin");
    await see(page).toHaveURL("/commands?days=7&person=1");
    await page.reload();
    await openView(page, "Events");
    await see(page).toHaveURL("/events?days=7&person=1");
    await see(page.getByText("6 events")).toBeVisible();
  });

  test("a number opens its events, and a command stays text", async () => {
    await page.goto("/commands");
    await cellsOf(page, "Command families", "echo").nth(1).getByRole("link").click();
    await see(page.getByText("1 event", { exact: true })).toBeVisible();
    await page.getByRole("link", { name: MARKUP }).click();
    await see(page).toHaveURL(/event=/);
    await page.reload();
    await see(page.getByRole("dialog").locator("pre").first()).toHaveText(`echo ${MARKUP}`);
  });

  test("a page asks for its data before its scripts load, once, and in the browser's time zone", async () => {
    const storageState = await page.context().storageState();
    const other = await browser.newPage(server.url, { storageState, timezoneId: "Asia/Tokyo" });
    const asked: string[] = [];
    other.on("request", (request) => asked.push(request.url().replace(server.url, "")));
    const overviews = () => asked.filter((url) => url.startsWith("/api/v1/overview"));
    let release = () => {};
    const released = new Promise<void>((resolve) => (release = resolve));
    await other.route("**/*.js", (route) => released.then(() => route.continue()));

    const filters = new URLSearchParams({ branch: `a b&tz=+é"${MARKUP}` }).toString();
    const expected = [`/api/v1/overview?${filters}&tz=Asia%2FTokyo`];
    await other.goto(`/?${filters}`, { waitUntil: "commit" });
    await expect.poll(overviews, { timeout: 20_000 }).toEqual(expected);
    release();
    await see(other.getByRole("slider", { name: "Activity" })).toBeVisible();
    expect(overviews()).toEqual(expected);
    await other.close();
  });

  test("nothing on the overview moves when its data and fonts come late", async () => {
    const other = await browser.newPage(server.url, { storageState: await page.context().storageState() });
    let release = () => {};
    const released = new Promise<void>((resolve) => (release = resolve));
    await other.route(/woff2|api\/v1/, (route) => released.then(() => route.continue()));
    await other.goto("/", { waitUntil: "commit" });
    await other.waitForFunction(() => performance.getEntriesByName("first-contentful-paint").length > 0);
    release();
    await see(other.getByRole("slider", { name: "Activity" })).toBeVisible();
    await see(other.locator("[class*=animate-pulse]")).toHaveCount(0);
    const shifts = await other.evaluate(async () => {
      await document.fonts.ready;
      await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
      const observer = new PerformanceObserver(() => {});
      observer.observe({ type: "layout-shift", buffered: true });
      return observer.takeRecords().length;
    });
    expect(shifts).toBe(0);
    await other.close();
  });

  test("a chart tells a bar's figures and opens its events, by pointer and by keyboard", async () => {
    await page.goto("/");
    const chart = page.getByRole("slider", { name: "Activity" });
    await chart.locator("[data-bar]").first().hover();
    await see(page.getByRole("tooltip")).toContainText("Tool calls 1");
    await chart.locator("[data-bar]").first().click();
    await see(page.getByRole("link", { name: "ls docs" })).toBeVisible();
    await see(page.getByText("1 event", { exact: true })).toBeVisible();

    const opened = page.url();
    await page.mouse.move(0, 0);
    await page.goBack();
    await chart.press("Home");
    await see(chart).toHaveAttribute("aria-valuetext", /Tool calls: 0$/);
    for (let day = 0; day < 30 && (await chart.getAttribute("aria-valuetext"))?.endsWith(": 0"); day++)
      await chart.press("ArrowRight");
    await see(chart).toHaveAttribute("aria-valuetext", /Tool calls: 1$/);
    await chart.press("Enter");
    await see(page).toHaveURL(opened);
  });

  test("the map of folders opens a folder", async () => {
    await page.goto("/files");
    await page.getByRole("link", { name: "1 break in 1 edit" }).click();
    await see(page.getByRole("navigation", { name: "Folder" })).toContainText("root/app/");
  });

  test("a machine that has dropped events says so on Coverage", async () => {
    const recorder = { version: "0.1.0", build: "abc" };
    await server.post("/events", {
      events: [],
      machine: { at: Date.now(), recorder, backlog: 0, dropped: 3, checkouts: [] },
    });
    await page.goto("/coverage?show=machine");
    await see(page.getByRole("row", { name: "3 events dropped" })).toContainText("Has gaps");
  });

  test("a broken file opens its episode and the failing check", async () => {
    await page.goto("/files");
    await cellsOf(page, "Edited files", "app/[id]/page.tsx").first().getByRole("link").click();
    await see(page.getByText("the only file edited since the check passed")).toBeVisible();
    await page.getByRole("link", { name: "The failing check" }).click();
    await see(page.getByRole("dialog", { name: "Bash" })).toContainText("Failed");
  });

  test("an episode whose session is gone links to nothing", async () => {
    await page.route("**/api/v1/episodes?*", async (route) => {
      const list = await (await route.fetch()).json();
      await route.fulfill({
        json: { ...list, rows: list.rows.map((row: object) => ({ ...row, session: null })) },
      });
    });
    await page.goto("/files?episodes=breaks");
    await see(page.getByText("the only file edited since the check passed")).toBeVisible();
    await see(page.getByRole("link", { name: "The failing check" })).toHaveCount(0);
    await page.unrouteAll();
  });

  test.for([
    ["/commands", "Command families", "npm install", { id: "npm-install", command: "npm install *" }],
    [
      "/files",
      "Edited files",
      "app/[id]/page.tsx",
      { id: "edit-app-id-page-tsx", write: String.raw`app/\[id\]/page.tsx` },
    ],
    ["/blocked", "Causes", "npm publish", { id: "npm-publish", command: "npm publish *" }],
  ] as const)("a row of %s becomes a rule at log", async ([path, table, text, rule]) => {
    await page.goto(path);
    await cellsOf(page, table, text).getByRole("button", { name: "Create rule" }).click();
    const dialog = page.getByRole("dialog");
    await dialog.getByLabel("shop").check();
    await dialog.getByLabel("Reason").fill("Seen often");
    await dialog.getByRole("button", { name: "Publish" }).click();
    await see(
      page.getByRole("group", { name: `Stage of ${rule.id}` }).getByRole("button", { pressed: true }),
    ).toHaveText("log");
    const repo = new URL(page.url()).searchParams.get("repo");
    expect((await server.get(`/repos/${repo}/policy`)).rules).toContainEqual({ ...rule, stage: "log" });
  });

  test("a viewer is offered nothing that they may not do", async () => {
    const other = await browser.newPage(server.url);
    await other.goto("/policy?repo=1");
    await signInOnPage(other, await addPerson(server, "viewer"));
    await see(
      other.getByRole("group", { name: "Stage of git-force-push" }).getByRole("button", { name: "block" }),
    ).toBeDisabled();
    await see(other.getByRole("button", { name: "Create rule" })).toHaveCount(0);
    await see(other.getByRole("button", { name: "Export" })).toBeEnabled();
  });
});
