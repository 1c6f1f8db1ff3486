import { AxeBuilder } from "@axe-core/playwright";
import { type BrowserContextOptions, chromium, expect as expectWeb, type Page } from "@playwright/test";
import { chromiumPath } from "./programs";

/** Playwright's `expect`, which waits for the page. */
export const see = expectWeb.configure({ timeout: 20_000 });

export type Browser = Awaited<ReturnType<typeof startBrowser>>;

export async function startBrowser() {
  const browser = await chromium.launch({ executablePath: chromiumPath });
  /** What pages have thrown, or logged as errors, apart from the API's own refusals. */
  const errors: string[] = [];
  return {
    errors,
    /** A page with cookies of its own. */
    async newPage(baseURL: string, options: BrowserContextOptions = {}) {
      const context = await browser.newContext({
        baseURL,
        permissions: ["clipboard-read", "clipboard-write"],
        // With no GPU, each frame of a skeleton's pulse is drawn by the processor.
        reducedMotion: "reduce",
        ...options,
      });
      const page = await context.newPage();
      page.setDefaultTimeout(20_000);
      page.on("pageerror", (error) => errors.push(error.message));
      page.on(
        "console",
        (message) =>
          message.type() === "error" &&
          !/status of 4\d\d/.test(message.text()) &&
          errors.push(message.text()),
      );
      return page;
    },
    close: () => browser.close(),
  };
}

/** Goes to a page and waits until it has loaded its data. An open page polls, so its network is never idle. */
export async function openPage(page: Page, path: string) {
  await page.goto(path);
  await see(page.locator("h1")).toBeVisible();
  await see(page.locator(".motion-safe\\:animate-pulse.block")).toHaveCount(0);
}

/** What axe finds. Its usual mode opens a second page for the sake of frames, and describes all that passed too. */
export async function findViolations(page: Page) {
  const axe = new AxeBuilder({ page }).setLegacyMode().options({ resultTypes: ["violations"] });
  return (await axe.analyze()).violations;
}

export async function createAccount(
  page: Page,
  link: string,
  { name, email, password }: Record<string, string>,
) {
  await page.goto(link, { waitUntil: "networkidle" });
  await page.getByLabel("Name").fill(name!);
  await page.getByLabel("Email").fill(email!);
  await page.getByLabel("Password").fill(password!);
  await page.getByRole("button", { name: "Create account" }).click();
  await see(page.getByRole("navigation", { name: "Main" })).toBeVisible();
}

/** Fills in the sign-in form that the page shows. */
export async function signInOnPage(page: Page, { email, password }: { email: string; password: string }) {
  await page.waitForLoadState("networkidle");
  await page.getByLabel("Email").fill(email);
  await page.getByLabel("Password").fill(password);
  await page.keyboard.press("Enter");
}

export async function openView(page: Page, name: string) {
  await page.getByRole("navigation", { name: "Main" }).getByRole("link", { name }).click();
  await see(page.getByRole("heading", { level: 1, name })).toBeVisible();
}

/** The cells of the row that holds `text`, in the named table. */
export function cellsOf(page: Page, table: string, text: string) {
  return page
    .getByRole("table", { name: table })
    .getByRole("row")
    .filter({ has: page.getByText(text, { exact: true }) })
    .getByRole("cell");
}

export async function moveRule(page: Page, rule: string, stage: string, reason: string) {
  const button = page.getByRole("group", { name: `Stage of ${rule}` }).getByRole("button", { name: stage });
  await button.click();
  await page.getByLabel("Reason").fill(reason);
  await page.getByRole("button", { name: "Publish" }).click();
  await see(button).toHaveAttribute("aria-pressed", "true");
}
