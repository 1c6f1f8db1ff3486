// @ts-check
import { execFileSync } from "node:child_process";
import { setTimeout as delay } from "node:timers/promises";
import { chromium } from "@playwright/test";
import { asEnv, makeWorkspace, percentile } from "../hook/workspace.mjs";
import { ADMIN, startServer } from "./start.mjs";

const SAMPLES = 30;

/** Times an event from the start of its hook to its row on an open Events page. */
export async function benchLive() {
  const server = await startServer({ people: 8, repos: 3, sessionsADay: 1.2 });
  const workspace = await makeWorkspace({ server: { url: server.url, token: ADMIN.token } });
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM_PATH ?? "/usr/bin/chromium" });
  try {
    const page = await browser.newPage();
    await page.goto(`${server.url}/events`, { waitUntil: "networkidle" });
    await page.getByLabel("Email").fill(ADMIN.email);
    await page.getByLabel("Password").fill(ADMIN.password);
    await page.keyboard.press("Enter");
    await page.locator("[data-row]").first().waitFor();

    const times = [];
    for (let sample = 0; sample < SAMPLES; sample++) {
      // At any point in the sender's and the page's cycles.
      await delay(Math.random() * 1000);
      const command = `echo sample-${sample}-end`;
      const startedAt = performance.now();
      const input = workspace.payload({ tool_input: { command } });
      execFileSync("/bin/sh", ["-c", workspace.command], {
        input,
        cwd: workspace.repo,
        env: asEnv(workspace.env),
      });
      await page.waitForFunction((text) => document.body.textContent.includes(text), command);
      times.push(performance.now() - startedAt);
    }
    console.log(
      `Hook to open page, ${SAMPLES} events: median ${Math.round(percentile(times, 0.5))} ms, slowest ${Math.round(Math.max(...times))} ms.`,
    );
  } finally {
    await browser.close();
    await workspace.dispose();
    await server.stop();
  }
}
