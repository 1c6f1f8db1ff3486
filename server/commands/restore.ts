import { restoreBackup } from "../backup/restore-backup";
import { defineCommand } from "../console/define-command";

export default defineCommand({
  name: "restore",
  operand: "FILE",
  summary: "Load a backup into the embedded database or Postgres, all of it or none.",
  switches: { replace: "Delete the data that is there. Stop the server first" },
  async run({ operand: file, storage, switches }) {
    const { databaseName, ...report } = await restoreBackup(storage, file, switches.has("replace"));
    const lines = [
      `Restored the backup of ${report.createdAt} into ${databaseName} (${report.rows.toLocaleString("en")} rows).`,
      "A backup has no signing secret. Without the old one, people sign in again and webhooks must be added again.",
    ];
    if (report.leftOut.length > 0)
      lines.push(`Left out, as not Hookline's own tables: ${report.leftOut.join(", ")}.`);
    return { ...report, text: lines.join("\n") };
  },
});
