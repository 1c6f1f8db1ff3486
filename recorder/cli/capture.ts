import { CAPTURE_FOLDER, CAPTURE_LOG, readCaptureEnd, setCaptureEnd } from "../capture/capture-state";
import { remove } from "../machine/files";
import { ownCommand } from "../machine/own-command";
import { readLines } from "../spool/queue";
import { type Command, readArgs, readChoice, UsageError } from "./command";
import { countOf, print, report } from "./terminal";

const MINUTES = { default: 30, max: 24 * 60 } as const;

export const capture: Command = {
  usage: "[on [--minutes N] | off | show | clear] [--json]",
  summary: "Save redacted hook inputs on this machine for a while, for debugging.",
  run(args) {
    const { values, positionals } = readArgs(
      args,
      { minutes: { type: "string" }, json: { type: "boolean" } },
      1,
    );
    const action = readChoice("The action", positionals[0] ?? "status", [
      "on",
      "off",
      "show",
      "clear",
      "status",
    ]);
    const minutes = Number(values.minutes ?? MINUTES.default);
    if (!Number.isInteger(minutes) || minutes < 1 || minutes > MINUTES.max)
      throw new UsageError(`--minutes must be a whole number from 1 to ${MINUTES.max}.`);

    const wasOn = readCaptureEnd() !== undefined;
    if (action === "on") setCaptureEnd(new Date(Date.now() + minutes * 60_000));
    if (action === "off" && wasOn) setCaptureEnd(new Date(Date.now() - 1));
    if (action === "clear") remove(CAPTURE_FOLDER);
    const inputs = [`${CAPTURE_LOG}.old`, CAPTURE_LOG].flatMap((path) => readLines(path));
    if (action === "show") return inputs.forEach((line) => print(line));

    const until = readCaptureEnd();
    report(values.json, { until: until ?? null, inputs: inputs.length, folder: CAPTURE_FOLDER }, [
      until ? `Capturing until ${until.toLocaleString()}.` : "Not capturing.",
      ...(until || inputs.length > 0
        ? [
            `${countOf(inputs.length, "input")} in ${CAPTURE_FOLDER}, never sent, and deleted a day after capturing ends.`,
            `They hold prompts, code and output, so read them before sharing: ${ownCommand()} capture show`,
          ]
        : []),
    ]);
  },
};
