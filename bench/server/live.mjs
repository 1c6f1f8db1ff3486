// @ts-check
import { execFileSync } from "node:child_process";
import { setTimeout as delay } from "node:timers/promises";
import { asEnv, makeWorkspace, percentile } from "../hook/workspace.mjs";
import { signedInBrowser } from "./page.mjs";
import { ADMIN } from "./start.mjs";

const SAMPLES = 20;

/** Times an event from the start of its hook to its row on an open Events page. @param {import("./start.mjs").Server} server */
export async function benchLive(server) {
  const workspace = await makeWorkspace({ server: { url: server.url, token: ADMIN.token } });
  const { browser, page } = await signedInBrowser(server);
  try {
    await page.goto(`${server.url}/events`);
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
  }
}
