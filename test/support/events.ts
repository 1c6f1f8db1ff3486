/** Made-up events, in the form that a recorder sends. */
import { randomBytes } from "node:crypto";

export const randomId = () => randomBytes(16).toString("hex");

export function newRepo(name = "shop") {
  return { key: `git.example.com/${randomId().slice(0, 8)}/${name}`, name };
}

/** Makes one session's events, a second apart. */
export function newSession(repo: object, startMs = Date.now() - 3600_000, common: object = {}) {
  const session = randomId();
  let at = startMs;
  const event = (fields: object) => ({
    id: randomId(),
    at: (at += 1000),
    session,
    agent: "claude-code",
    repo,
    folder: "",
    branch: "main",
    ...common,
    ...fields,
  });
  const ended = (call: object, outcome: object) => event({ kind: "outcome", call, outcome });
  return {
    event,
    ended,
    run: (family: string, status = "ok", durationMs = 100, target = family) =>
      ended(
        { tool: "Bash", target, runs: [{ family, result: status === "ok" ? "passed" : "failed" }] },
        { status, durationMs },
      ),
    edit: (path: string) => ended({ tool: "Edit", target: path }, { status: "ok" }),
    check: (
      result: "passed" | "failed",
      { family = "npm test", folder = "", selection = [] as string[], names = [] as string[] } = {},
    ) =>
      ended(
        {
          tool: "Bash",
          target: family,
          runs: [{ family, result, check: { kind: "test", folder, selection } }],
        },
        { status: result === "passed" ? "ok" : "failed", namedPaths: names },
      ),
  };
}
