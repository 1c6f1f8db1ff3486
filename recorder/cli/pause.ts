import { ownCommand } from "../machine/own-command";
import { type Command, readArgs } from "./command";
import { switchRecording } from "./switch-recording";
import { report } from "./terminal";

export const pause: Command = {
  usage: "[--json]",
  summary: "Stop recording on this machine. Rules still apply.",
  async run(args) {
    const { values } = readArgs(args, { json: { type: "boolean" } });
    const isChanged = await switchRecording("pause");
    report(values.json, { isPaused: true, isChanged }, [
      `Recording is ${isChanged ? "now" : "already"} paused in every repository on this machine. Rules still apply.`,
      `The dashboard shows that it is paused, and nothing more. To record again, run: ${ownCommand()} resume`,
    ]);
  },
};
