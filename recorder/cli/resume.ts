import { type Command, readArgs } from "./command";
import { switchRecording } from "./switch-recording";
import { report } from "./terminal";

export const resume: Command = {
  usage: "[--json]",
  summary: "Record again. Nothing from the pause is ever sent.",
  async run(args) {
    const { values } = readArgs(args, { json: { type: "boolean" } });
    const isChanged = await switchRecording("resume");
    report(values.json, { isPaused: false, isChanged }, [
      isChanged ? "Recording again. Nothing from the pause will be sent." : "Recording was not paused.",
    ]);
  },
};
