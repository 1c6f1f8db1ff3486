import { once } from "node:events";
import { MOMENTS, readChoices, saveChoices } from "../notify/choices";
import { NOTIFIER, startNotifier } from "../notify/start-notifier";
import { type Command, readArgs, readChoice } from "./command";
import { report } from "./terminal";

const SAMPLE_TIMEOUT_MS = 10_000;
const WORDS = { waiting: "waits for you", finished: "finishes" };

export const notify: Command = {
  usage: "[on|off] [--only waiting|finished] [--json]",
  summary: "Show a desktop notification when the agent waits or finishes.",
  async run(args) {
    const { values, positionals } = readArgs(
      args,
      { only: { type: "string" }, json: { type: "boolean" } },
      1,
    );
    const action = positionals[0] && readChoice("The argument", positionals[0], ["on", "off"]);
    const moments = values.only ? [readChoice("--only", values.only, MOMENTS)] : [...MOMENTS];
    if (action === "on") await showSample();
    if (action) saveChoices({ desktop: action === "on" ? moments : [] });
    const { desktop } = readChoices();
    const when = desktop.map((moment) => WORDS[moment]).join(" or ");
    report(values.json, { desktop }, [
      `Desktop notifications are ${when ? `on, for when the agent ${when}` : "off"}.`,
    ]);
  },
};

async function showSample(): Promise<void> {
  const notifier = startNotifier("Hookline", "Desktop notifications are on.");
  const [code] = await once(notifier, "exit", { signal: AbortSignal.timeout(SAMPLE_TIMEOUT_MS) }).catch(
    () => [],
  );
  notifier.kill();
  if (code === 0) return;
  throw new Error(
    `${NOTIFIER} could not show a notification, so nothing was changed. It needs macOS, or a Linux desktop with libnotify. Elsewhere, add a chat webhook in the dashboard's Settings.`,
  );
}
