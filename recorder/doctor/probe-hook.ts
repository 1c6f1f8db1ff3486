import { spawnSync } from "node:child_process";
import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { readText, remove } from "../machine/files";
import { ownCommand } from "../machine/own-command";
import { fault, type Finding, ok } from "./finding";

const TIMEOUT_MS = 10_000;
const CALL_ID = "toolu_hookline_doctor";

/**
 * Gives the installed command a made-up call, as Claude Code would, and looks for its event. The hook gets a
 * private folder of its own with no login, so nothing is sent and no process stays behind.
 */
export function probeHook(root: string, command: string): Finding {
  const folder = mkdtempSync(join(tmpdir(), "hookline-doctor-"));
  try {
    const payload = {
      hook_event_name: "PreToolUse",
      session_id: "doctor",
      cwd: root,
      tool_name: "Bash",
      tool_input: { command: "true" },
      tool_use_id: CALL_ID,
    };
    const own = { HOOKLINE_HOME: folder, HOOKLINE_RESIDENT: "0", HOOKLINE_DSN: "" };
    const { status, stdout } = spawnSync(process.platform === "win32" ? "sh" : "/bin/sh", ["-c", command], {
      cwd: root,
      env: { ...process.env, ...own, CLAUDE_PROJECT_DIR: root },
      input: JSON.stringify(payload),
      encoding: "utf8",
      timeout: TIMEOUT_MS,
    });
    if (status !== 0 || !readText(join(folder, "recent.jsonl"))?.includes(CALL_ID)) {
      const advice = `It needs bash and Node.js 20 on PATH, and undamaged files. Run: ${ownCommand()} init`;
      return fault("hook-broken", `The installed hook does not run. ${advice}`);
    }
    return /^(?:\{.*\})?$/.test(stdout.trim())
      ? ok("hook", "The installed hook runs: it judged and recorded a test call.")
      : fault(
          "hook-broken",
          "Something prints beside the hook's answer, so Claude Code drops its blocks. Silence the file that BASH_ENV names, or the wrapper around node.",
        );
  } finally {
    remove(folder);
  }
}
