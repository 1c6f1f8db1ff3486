import type { Page } from "@playwright/test";
import { afterAll, afterEach, beforeAll, describe, expect, test } from "vitest";
import { filled, pages } from "../support/app-routes";
import { type Browser, cellsOf, openPage, see, signInOnPage, startBrowser } from "../support/browser";
import { CLIENT, startGithubStandIn, startOidcProvider } from "../support/identity-providers";
import { chromiumPath } from "../support/programs";
import { ADMIN, addPerson, HEADLESS, type Server, signIn, startServer } from "../support/server";

describe.skipIf(!chromiumPath)("accounts in a browser", { timeout: 120_000 }, () => {
  let server: Server, browser: Browser;
  let oidc: Awaited<ReturnType<typeof startOidcProvider>>,
    github: Awaited<ReturnType<typeof startGithubStandIn>>;
  const opened: Page[] = [];

  beforeAll(async () => {
    [oidc, github, browser] = await Promise.all([startOidcProvider(), startGithubStandIn(), startBrowser()]);
    server = await startServer("embedded", {
      ...HEADLESS,
      HOOKLINE_OIDC_ISSUER: oidc.url,
      HOOKLINE_OIDC_CLIENT_ID: CLIENT.id,
      HOOKLINE_OIDC_CLIENT_SECRET: CLIENT.secret,
      HOOKLINE_OIDC_NAME: "Acme ID",
      HOOKLINE_GITHUB_URL: github.url,
      HOOKLINE_GITHUB_CLIENT_ID: CLIENT.id,
      HOOKLINE_GITHUB_CLIENT_SECRET: CLIENT.secret,
    });
    oidc.register(server.url);
    await server.post("/allowed-domains", { domains: ["acme.example"] });
  });
  afterEach(async () => {
    for (const page of opened.splice(0)) await page.context().close();
    expect(browser.errors.splice(0)).toEqual([]);
  });
  afterAll(async () => {
    oidc.close();
    github.close();
    await Promise.all([browser.close(), server.dispose()]);
  });

  async function visit(path: string) {
    const page = await browser.newPage(server.url);
    opened.push(page);
    await page.goto(path);
    return page;
  }

  async function goThrough(page: Page, button: string, account: string) {
    // A click before the page's script has loaded does nothing.
    await see(async () => {
      if (page.url().startsWith(server.url))
        await page.getByRole("button", { name: button }).click({ timeout: 2000 });
      await see(page.getByLabel("Account", { exact: true })).toBeVisible({ timeout: 1000 });
    }).toPass();
    await page.getByLabel("Account", { exact: true }).fill(account);
    await page.keyboard.press("Enter");
    await page.waitForURL(`${server.url}/**`);
    return page;
  }

  async function withOidc(account: string, claims: object, path = "/") {
    oidc.accounts[account] = { email_verified: true, ...claims };
    return goThrough(await visit(path), "Continue with Acme ID", account);
  }

  async function withPassword(account: { email: string; password: string }, path: string) {
    const page = await visit(path);
    await signInOnPage(page, account);
    await page.waitForURL(server.url + path);
    return page;
  }

  const whoIs = async (page: Page) => (await page.request.get("/api/v1/me")).json();
  const findPerson = async (email: string) =>
    (await server.get("/people")).rows.find((person: any) => person.email === email);

  async function expectRefusal(page: Page, message: string) {
    await see(page.getByRole("main").getByRole("alert")).toContainText(message);
    expect((await page.request.get("/api/v1/me")).status()).toBe(401);
  }

  describe("OIDC", () => {
    test("a verified email at an allowed domain joins, and arrives at the page that it asked for", async () => {
      const page = await withOidc(
        "ann",
        { email: "Ann@Acme.example", name: "Ann Sample" },
        "/commands?days=7",
      );
      await see(page).toHaveURL("/commands?days=7");
      expect(await whoIs(page)).toEqual({ email: "ann@acme.example", name: "Ann Sample", role: "member" });
      expect(await signIn(server, { email: "ann@acme.example", password: "" })).toBe("");
      expect(await whoIs(await withOidc("ann", { email: "renamed@elsewhere.example" }))).toMatchObject({
        email: "ann@acme.example",
      });
      await expectRefusal(
        await withOidc("successor", { email: "ann@acme.example" }),
        "linked to a different account",
      );
    });

    test.for<[string, object, string]>([
      ["an unverified email", { email: "new@acme.example", email_verified: false }, "not verified"],
      [
        "the admin's email, with no word on it",
        { email: ADMIN.email, email_verified: undefined },
        "not verified",
      ],
      ["a domain that is not allowed", { email: "new@notacme.example" }, "not at an allowed domain"],
      ["a subdomain", { email: "new@guests.acme.example" }, "not at an allowed domain"],
    ])("%s is refused", async ([name, claims, message]) => {
      const { total } = await server.get("/people");
      await expectRefusal(await withOidc(name, claims), message);
      expect((await server.get("/people")).total).toBe(total);
    });

    test("a removed person stays out, under a new address too, until an invitation names them", async () => {
      const email = "bob@acme.example";
      const page = await withOidc("bob", { email });
      const { id } = await findPerson(email);
      await server.request("DELETE", `/people/${id}`);
      // The page may notice first, and leave by itself.
      await page.reload().catch(() => {});
      await see(page.getByRole("heading", { name: "Sign in" })).toBeVisible();
      await expectRefusal(await withOidc("bob", { email }), "You were removed");
      const open = await server.post("/invitations", {});
      await expectRefusal(
        await withOidc("bob", { email: "robert@acme.example" }, open.url),
        "You were removed",
      );
      await server.post("/invitations", { email, role: "viewer" });
      expect(await whoIs(await withOidc("bob", { email }))).toMatchObject({ email, role: "viewer" });
      expect(await findPerson(email)).toMatchObject({ id, isRemoved: false });
    });

    test("an open invitation admits one person from any domain", async () => {
      const { url } = await server.post("/invitations", { role: "admin" });
      const late = await visit(url);
      const page = await withOidc("cat", { email: "cat@contractor.example" }, url);
      await see(page).toHaveURL("/");
      expect(await whoIs(page)).toMatchObject({ role: "admin" });
      oidc.accounts.dan = { email: "dan@contractor.example", email_verified: true };
      await expectRefusal(await goThrough(late, "Continue with Acme ID", "dan"), "no invitation");
    });

    test("an address that someone only typed is linked only from inside its account", async () => {
      const person = await addPerson(server, "member");
      const page = await withOidc("eve", { email: person.email });
      await expectRefusal(page, "Sign in with your password");
      await signInOnPage(page, person);
      await see(page).toHaveURL("/");
      await page.goto("/settings/account");
      await page.getByRole("button", { name: "Link Acme ID" }).click();
      await see(page.getByText("Linked", { exact: true })).toBeVisible();
      expect(await whoIs(await withOidc("eve", { email: person.email }))).toMatchObject({
        email: person.email,
      });
    });

    test("linking never moves a browser to another account", async () => {
      const person = await addPerson(server, "member");
      oidc.accounts.ida = { email: "ida@acme.example", email_verified: true };
      const page = await goThrough(await withPassword(person, "/settings/account"), "Link Acme ID", "ida");
      await see(page.getByRole("main").getByRole("alert")).toContainText("already signed in");
      expect(await whoIs(page)).toMatchObject({ email: person.email });
      expect(await findPerson("ida@acme.example")).toBeUndefined();
    });

    test("a callback that this browser did not start signs nobody in", async () => {
      await expectRefusal(
        await visit("/api/auth/callback/oidc?code=made-up&state=made-up"),
        "Signing in failed",
      );
    });
  });

  describe("GitHub", () => {
    async function withGithub(id: number, emails: [string, boolean][]) {
      github.accounts[id] = {
        user: { id, login: `octo${id}`, name: null, email: emails[0]![0] },
        emails: emails.map(([email, verified], index) => ({ email, verified, primary: index === 0 })),
      };
      return goThrough(await visit("/"), "Continue with GitHub", String(id));
    }

    test("only verified emails count, whichever is primary or public", async () => {
      await expectRefusal(await withGithub(1, [[ADMIN.email, false]]), "not verified");
      await expectRefusal(
        await withGithub(2, [
          ["fay@acme.example", false],
          ["fay@home.example", true],
        ]),
        "not at an allowed domain",
      );
      const page = await withGithub(3, [
        [ADMIN.email, false],
        ["gil@home.example", true],
        ["gil@acme.example", true],
      ]);
      expect(await whoIs(page)).toEqual({ email: "gil@acme.example", name: "octo3", role: "member" });
    });

    test("a verified email signs in to the account that has it", async () => {
      expect(await whoIs(await withGithub(4, [[ADMIN.email, true]]))).toMatchObject({
        email: ADMIN.email,
        role: "admin",
      });
    });
  });

  test("an admin makes a CI token and allows a domain, and finds both in the audit log", async () => {
    const page = await withPassword(ADMIN, "/settings/tokens");
    await openPage(page, "/settings/tokens");
    await page.getByRole("button", { name: "Create token" }).click();
    await page.getByLabel("Name").fill("nightly");
    await page.getByLabel("Kind").selectOption("ci");
    await page.getByRole("dialog").getByRole("button", { name: "Create token" }).click();
    const dsn = new URL(await page.getByRole("figure", { name: "HOOKLINE_DSN" }).locator("pre").innerText());
    expect([dsn.origin, (await server.get("/me", dsn.username)).name]).toEqual([server.url, "CI agent"]);

    await openPage(page, "/settings/team");
    await page.getByRole("textbox", { name: "Domains" }).fill("acme.example, @Second.example");
    await page.keyboard.press("Enter");
    await see(page.getByText("Saved")).toBeVisible();

    await page.getByRole("link", { name: "Audit log" }).click();
    await see(cellsOf(page, "Audit log", "Settings: changed").nth(3)).toContainText(
      "acme.example, second.example",
    );
    await page.getByLabel("Area").selectOption("token");
    await see(page.getByRole("row").nth(1)).toContainText("nightly");
  });

  test("a person changes their name and password", async () => {
    const person = await addPerson(server, "viewer");
    const page = await withPassword(person, "/settings/account");
    await see(page.getByText("This one and 1 other")).toBeVisible();
    await page.getByRole("button", { name: "Change name" }).click();
    await page.getByRole("textbox", { name: "Name" }).fill("Hal Sample");
    await page.keyboard.press("Enter");
    await see(page.getByRole("complementary").getByText("Hal Sample")).toBeVisible();
    await page.getByRole("button", { name: "Change password" }).click();
    await page.getByLabel("Current password").fill(person.password);
    await page.getByLabel("New password").fill("a new made-up password");
    await page.keyboard.press("Enter");
    await see(page.getByText("Changed just now")).toBeVisible();
    await see(page.getByText("Only this one")).toBeVisible();
  });

  test("no page breaks the content security policy, or logs any other error", async () => {
    const page = await withPassword(ADMIN, "/settings/team");
    for (const { path } of pages) {
      await openPage(page, filled(path));
      expect.soft(browser.errors.splice(0), path).toEqual([]);
    }
  });

  test("a page runs no script that was put into its markup", async () => {
    const page = await visit("/sign-in");
    await page.evaluate(() =>
      document.body.insertAdjacentHTML("beforeend", `<img src="data:," onerror="document.title='ran'">`),
    );
    await expect.poll(() => browser.errors).toEqual([expect.stringContaining("Content Security Policy")]);
    browser.errors.length = 0;
    await see(page).toHaveTitle("Sign in · Hookline");
  });
});
