import { writeBackup } from "../backup/write-backup";
import { defineCommand } from "../console/define-command";

export default defineCommand({
  name: "backup",
  operand: "FILE",
  summary: "Write all of a server's data to one file. The server can stay up.",
  async run({ operand: file, storage }) {
    const { bytes } = await writeBackup(storage, file);
    const size = Math.ceil(bytes / 1000).toLocaleString("en");
    return {
      file,
      bytes,
      text: `Wrote ${file} (${size} KB). It holds everyone's events, so keep it private.`,
    };
  },
});
