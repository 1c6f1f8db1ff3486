// @ts-check
import { chromium } from "@playwright/test";
import { percentile } from "../hook/workspace.mjs";
import { ADMIN } from "./start.mjs";

const SAMPLES = 10;

/** @param {import("./start.mjs").Server} server */
export async function signedInBrowser({ url }) {
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM_PATH ?? "/usr/bin/chromium" });
  const page = await (await browser.newContext({ viewport: { width: 1440, height: 900 } })).newPage();
  await page.goto(`${url}/sign-in`, { waitUntil: "networkidle" });
  await page.getByLabel("Email").fill(ADMIN.email);
  await page.getByLabel("Password").fill(ADMIN.password);
  await page.keyboard.press("Enter");
  await page.waitForURL(`${url}/`);
  return { browser, page };
}

/** Runs in the page, before its own scripts. */
function watchPaint() {
  let shift = 0;
  new PerformanceObserver((list) => {
    for (const entry of list.getEntries()) shift += Number(Reflect.get(entry, "value"));
  }).observe({ type: "layout-shift", buffered: true });
  const painted = new Promise((resolve) => {
    const look = () =>
      document.querySelector("[data-bar]") && !document.querySelector('[class*="animate-pulse"]')
        ? resolve(performance.now())
        : requestAnimationFrame(look);
    look();
  });
  Object.assign(window, {
    measure: async () => ({
      ms: await painted,
      shift: await new Promise((resolve) => setTimeout(() => resolve(shift), 500)),
    }),
  });
}

/** From asking for the overview until its chart and every card have their data, with nothing in the browser's cache.
 * @param {import("./start.mjs").Server} server */
export async function benchPage(server) {
  const { browser, page: first } = await signedInBrowser(server);
  try {
    const storageState = await first.context().storageState();
    await first.close();
    /** @type {{ ms: number, shift: number }[]} */
    const loads = [];
    for (let sample = 0; sample < SAMPLES; sample++) {
      const context = await browser.newContext({
        storageState,
        viewport: { width: 1440, height: 900 },
        timezoneId: "America/Los_Angeles",
      });
      const page = await context.newPage();
      await page.addInitScript(watchPaint);
      await page.goto(server.url, { waitUntil: "commit" });
      loads.push(await page.evaluate("measure()"));
      await context.close();
    }
    const times = loads.map(({ ms }) => Math.round(ms));
    console.log(
      `Overview page, ${SAMPLES} cold loads: data painted at ${percentile(times, 0.5)} ms, slowest ${Math.max(...times)} ms; ` +
        `layout shift at most ${Math.max(...loads.map(({ shift }) => shift)).toFixed(4)}.`,
    );
  } finally {
    await browser.close();
  }
}
