import { stopResidents } from "../resident/stop-resident";
import { type Command, readArgs } from "./command";
import { report } from "./terminal";

export const stop: Command = {
  usage: "[--json]",
  summary: "End the resident process. The next hook starts it again.",
  async run(args) {
    const { values } = readArgs(args, { json: { type: "boolean" } });
    const stopped = await stopResidents();
    report(values.json, { stopped }, [stopped > 0 ? "Stopped." : "No resident process was running."]);
  },
};
