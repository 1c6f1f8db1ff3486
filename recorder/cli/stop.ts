import { stopResidents } from "../resident/stop-resident";
import { type Command, readArgs } from "./command";
import { print } from "./terminal";

export const stop: Command = {
  usage: "",
  summary: "End the resident process. The next hook starts it again.",
  async run(args) {
    readArgs(args, {});
    print((await stopResidents()) > 0 ? "Stopped." : "No resident process was running.");
  },
};
