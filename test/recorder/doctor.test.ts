import { chmodSync, mkdirSync, readFileSync, rmSync, truncateSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { type Problem, PROBLEMS } from "@/recorder/doctor/finding";
import { Machine, RECORDER, type RunOptions } from "../support/machine";
import { canMount } from "../support/programs";
import type { StubServer } from "../support/stub-server";
import { BUNDLE, POLICY, SETTINGS } from "./constants";
import { command, hookOn } from "./settings-cases";
import { connected, forcePushAt, installed, newMachine } from "./setup";

const LOCAL = ".claude/settings.local.json";
const LAUNCHER = ".claude/hookline/hook";

interface Finding {
  check: string;
  status: string;
  message: string;
}

type Launch = RunOptions & { etc?: string };

async function examine(machine: Machine, { etc, ...options }: Launch = {}) {
  const mount = [
    "--mount",
    "sh",
    "-c",
    'mount --bind "$0" /etc && exec "$@"',
    etc!,
    process.execPath,
    RECORDER,
  ];
  const args = ["doctor", "--json"];
  const { code, stdout } = await (etc
    ? machine.start("unshare", [...mount, ...args]).done
    : machine.cli(args, options));
  const problems: Finding[] = JSON.parse(stdout).findings.filter(({ status }: Finding) => status !== "ok");
  expect(code).toBe(problems.some(({ status }) => status === "fault") ? 1 : 0);
  return problems;
}

function commit(machine: Machine) {
  machine.git("add", "-A");
  machine.git("commit", "-qm", "Install");
}

function editSettings(machine: Machine, edit: (settings: any) => void, path = SETTINGS) {
  const settings = machine.readJson(path);
  edit(settings);
  machine.write(path, settings);
}

const setGates = (machine: Machine, gates: object[]) =>
  machine.write(POLICY, { ...machine.readJson(POLICY), gates });

const spoolFile = (machine: Machine, server: StubServer, name: string) =>
  join(machine.privateFolder, "spool", encodeURIComponent(server.url), name);

function managed(machine: Machine, name: string, settings: object) {
  const etc = join(machine.folder, "etc");
  machine.write(join(etc, "claude-code", name), settings);
  return { etc };
}

const onEdit = (text: string, fields?: object) =>
  hookOn("PostToolUse", command(text, fields), { matcher: "Edit" });

/** Mistakes in the team's own settings. The text is part of the fix that `doctor` must name. */
const IN_SETTINGS: [Problem, "fault" | "warning", object, string][] = [
  [
    "settings-void",
    "fault",
    hookOn("PreToolUse", { command: "true" }),
    "hooks.PreToolUse[0].hooks[0].type is missing",
  ],
  ["hooks-disabled", "fault", { disableAllHooks: true }, `Remove it from`],
  ["entry-skipped", "fault", { hooks: { Stop: [command()] } }, "hooks.Stop[0].hooks is missing"],
  ["unknown-event", "fault", hookOn("postToolUse", command()), 'Did you mean "PostToolUse"?'],
  ["unknown-event", "warning", hookOn("BeforeCommit", command()), "Remove it"],
  [
    "replaces-default",
    "fault",
    { hooks: { ...hookOn("WorktreeCreate", command("logger hi")).hooks, ...onEdit("logger hi").hooks } },
    "breaks --worktree",
  ],
  [
    "dead-matcher",
    "fault",
    hookOn("PreToolUse", command(), { matcher: "Bash(git commit *)" }),
    '"if": "Bash(git commit *)"',
  ],
  [
    "dead-matcher",
    "fault",
    hookOn("PostToolUse", command(), { matcher: "edit|write" }),
    'Write "Edit|Write"',
  ],
  ["timeout-in-ms", "warning", onEdit("true", { timeout: 30_000 }), "Did you mean 30?"],
  [
    "http-at-start",
    "fault",
    hookOn("SessionStart", { type: "http", url: "http://127.0.0.1:1" }),
    "Use a command",
  ],
  [
    "unexpanded-args",
    "fault",
    onEdit("node", { args: ["$CLAUDE_PROJECT_DIR/hooks/ok.js"] }),
    "${CLAUDE_PROJECT_DIR}",
  ],
  ["unexpanded-args", "fault", onEdit("~/bin/log", { args: [] }), "~/bin/log is not expanded"],
  [
    "no-such-variable",
    "fault",
    onEdit('npx prettier --write "$CLAUDE_FILE_PATHS"'),
    "jq -r .tool_input.file_path",
  ],
  ["no-such-variable", "fault", onEdit("python3 hooks/blog.py"), "$CLAUDE_FILE_PATHS"],
  [
    "script-missing",
    "fault",
    hookOn("PreToolUse", command('python3 "$CLAUDE_PROJECT_DIR"/hooks/gone.py')),
    "blocks every matching call",
  ],
  [
    "script-missing",
    "fault",
    hookOn("PreToolUse", command("sh", { args: ["${CLAUDE_PROJECT_DIR}/gone.sh"] })),
    "sh exits 2",
  ],
  [
    "script-missing",
    "fault",
    onEdit("cd hooks && ./gone.sh"),
    "hooks/gone.sh does not exist, so this hook does nothing",
  ],
  ["script-not-executable", "fault", onEdit("hooks/ok.js"), "chmod +x"],
  ["needs-bash", "warning", onEdit("if [[ -n $CI ]]; then true; fi"), "bash script"],
  ["dev-stdin", "warning", onEdit("jq . < /dev/stdin"), "descriptor 0"],
  ["dead-permission", "fault", { permissions: { deny: ["Write(.env)"] } }, "Write Edit(.env)"],
  [
    "relative-permission",
    "warning",
    { permissions: { deny: ["Read(/etc/passwd)"] } },
    "Write Read(//etc/passwd)",
  ],
];

const ORDINARY: object[] = [
  onEdit("jq -r '.tool_input.file_path' | { read f; npx prettier --write \"$f\"; }", { timeout: 3600 }),
  onEdit('"$CLAUDE_PROJECT_DIR"/hooks/ok.sh', { async: true, statusMessage: "Checking", if: "Edit(*.ts)" }),
  onEdit("/usr/bin/env node hooks/ok"),
  onEdit("[ -f hooks/mine.sh ] && sh hooks/mine.sh; exit 0"),
  onEdit("bun run lint && python3 -m pytest tests/test_a.py && npm test"),
  onEdit('bash "$MY_TOOLS/check.sh" "${CLAUDE_FILE_PATHS:-.}"'),
  onEdit("bash -c '[[ -n $CI ]] && source hooks/ok.sh'"),
  onEdit("bash", { args: ["-c", "$HOME/bin/x || true"] }),
  onEdit("node", { args: ["${CLAUDE_PROJECT_DIR}/hooks/ok.js", "$1"] }),
  onEdit("& $env:USERPROFILE/check.ps1", { shell: "powershell" }),
  hookOn("WorktreeCreate", command('d=../$(jq -r .name); git worktree add "$d" >&2; echo "$d"')),
  hookOn(
    "PreToolUse",
    { type: "prompt", prompt: "Is this safe? $ARGUMENTS" },
    { matcher: "mcp__.*|Notebook(Edit|Read)" },
  ),
  hookOn("PreToolUse", { type: "http", url: "http://127.0.0.1:1/check" }, { matcher: "*" }),
  hookOn("SessionStart", command("echo source of truth"), { matcher: "startup|resume" }),
  {
    permissions: {
      allow: ["Write", "Write(*)", "Bash(npm test *)"],
      deny: ["Write(.env)", "Edit(.env)", "Read(/secrets/**)", "Read(//etc/passwd)"],
      defaultMode: "plan",
    },
  },
];

/** Faults of the install, the machine or the server, each planted on a connected machine that had none. */
const ELSEWHERE: [Problem, "fault" | "warning", string, (machine: Machine, server: StubServer) => unknown][] =
  [
    ["not-installed", "fault", "init", (machine) => rmSync(machine.path(".claude"), { recursive: true })],
    ["recorder-missing", "fault", "hookline.mjs is missing", (machine) => rmSync(machine.path(BUNDLE))],
    [
      "hook-broken",
      "fault",
      "does not run",
      (machine) => machine.write(LAUNCHER, machine.read(LAUNCHER).replaceAll("\n", "\r\n")),
    ],
    [
      "hook-broken",
      "fault",
      "BASH_ENV",
      (machine) => {
        machine.write("greet.sh", "echo Welcome");
        return { env: { BASH_ENV: machine.path("greet.sh") } };
      },
    ],
    ["not-subscribed", "fault", "on 16 events", (machine) => machine.write(SETTINGS, {})],
    [
      "not-subscribed",
      "fault",
      "every PreToolUse",
      (machine) => editSettings(machine, ({ hooks }) => (hooks.PreToolUse[0].hooks[0].async = true)),
    ],
    ["settings-void", "fault", "line 1, column 2", (machine) => machine.write(SETTINGS, "{")],
    [
      "hooks-disabled",
      "fault",
      "user settings",
      (machine) => editSettings(machine, (own) => (own.disableAllHooks = true), join(machine.home, SETTINGS)),
    ],
    [
      "hooks-disabled",
      "fault",
      "project settings",
      (machine) => editSettings(machine, (own) => (own.disableAllHooks = true)),
    ],
    [
      "hooks-disabled",
      "fault",
      "managed settings",
      (machine) => managed(machine, "managed-settings.d/a.json", { disableAllHooks: true }),
    ],
    [
      "managed-only",
      "fault",
      "managed export",
      (machine) => managed(machine, "managed-settings.json", { allowManagedHooksOnly: true }),
    ],
    ["own-copy-differs", "warning", "init", (machine) => machine.write(BUNDLE, `${machine.read(BUNDLE)}\n`)],
    [
      "subfolder",
      "fault",
      "login",
      (machine) => {
        machine.write(join(machine.home, SETTINGS), {});
        mkdirSync(machine.path("web"));
        return { cwd: "web" };
      },
    ],
    [
      "uncommitted",
      "warning",
      `Commit ${SETTINGS}, ${LAUNCHER}`,
      (machine) => machine.git("reset", "-q", "HEAD^"),
    ],
    [
      "uncommitted",
      "fault",
      "no rule runs",
      (machine) => {
        machine.write(join(machine.home, SETTINGS), {});
        machine.git("worktree", "add", "-q", "../tree", "HEAD^");
        return { cwd: "../tree" };
      },
    ],
    [
      "timeout-too-short",
      "warning",
      "timeout on Stop",
      (machine) => setGates(machine, [{ id: "tests", on: "stop", run: "true", stage: "block" }]),
    ],
    [
      "gate-missing",
      "fault",
      'The gate "lint" cannot run: no-such-linter is not on PATH',
      (machine) => setGates(machine, [{ id: "lint", on: "commit", run: "no-such-linter ." }]),
    ],
    ["policy-broken", "fault", "policy is missing", (machine) => rmSync(machine.path(POLICY))],
    [
      "policy-differs",
      "warning",
      "pull",
      (_, server) => server.publish({ ...server.versions[0]!, rules: [] }),
    ],
    ["native-missing", "warning", "init", (machine) => machine.setRules(forcePushAt("block"))],
    [
      "native-stale",
      "fault",
      "init",
      async (machine) => {
        await machine.run("stage", "git-force-push", "block");
        machine.setRules([]);
      },
    ],
    [
      "not-logged-in",
      "warning",
      "login",
      (machine) => rmSync(join(machine.privateFolder, "credentials.json")),
    ],
    [
      "other-origin",
      "fault",
      "login http://localhost",
      (machine) => machine.write(POLICY, machine.read(POLICY).replace("127.0.0.1", "localhost")),
    ],
    ["dsn-ignored", "fault", "https://TOKEN@", () => ({ env: { HOOKLINE_DSN: "nonsense" } })],
    ["token-revoked", "fault", "login", (_, server) => void (server.isRevoked = true)],
    ["server-unreachable", "fault", "nothing is listening", (_, server) => server.down()],
    ["network-unsaved", "warning", "login", () => ({ env: { NO_PROXY: "example.com" } })],
    [
      "wrong-clock",
      "fault",
      "120 minutes behind",
      (_, server) => {
        server.intercept = (_request, response) =>
          !response.setHeader("date", new Date(Date.now() + 7200_000).toUTCString());
      },
    ],
    [
      "folder-unwritable",
      "fault",
      "HOOKLINE_HOME",
      (machine) => ({ env: { HOOKLINE_HOME: machine.path(`${POLICY}/below`) } }),
    ],
    [
      "spool-full",
      "fault",
      "flush",
      (machine, server) => {
        for (let index = 0; index < 256; index++) {
          const path = spoolFile(machine, server, `${index || "open"}.jsonl`);
          machine.write(path, "");
          truncateSync(path, 1024 * 1024);
        }
      },
    ],
    [
      "spool-stuck",
      "fault",
      "waited 60 minutes",
      (machine, server) => {
        const [path, anHourAgo] = [spoolFile(machine, server, "1.jsonl"), new Date(Date.now() - 3600_000)];
        machine.write(path, "{}\n");
        utimesSync(path, anHourAgo, anHourAgo);
      },
    ],
    [
      "events-lost",
      "warning",
      "could not be read: 1",
      (machine) => machine.fire("{", { env: { HOOKLINE_RESIDENT: "0" } }),
    ],
    ["paused", "warning", "resume", (machine) => machine.run("pause")],
    ["capturing", "warning", "capture off", (machine) => machine.run("capture", "on")],
  ];

test("each problem that doctor knows is planted here, and is in the manual", () => {
  const planted = new Set([...IN_SETTINGS, ...ELSEWHERE].map(([problem]) => problem));
  const manual = readFileSync("docs/health.md", "utf8");
  expect(PROBLEMS.filter((problem) => !planted.has(problem))).toEqual([]);
  expect(PROBLEMS.filter((problem) => !manual.includes(`| \`${problem}\``))).toEqual([]);
});

describe("in the team's settings", () => {
  const machine = new Machine({ name: "my shop" });
  beforeAll(async () => {
    await machine.run("init");
    machine.write("hooks/ok.js", "");
    machine.write("hooks/ok.sh", '#!/bin/sh\n# Not $CLAUDE_FILE_PATHS\ntouch "$CLAUDE_PROJECT_DIR/ran"\n');
    chmodSync(machine.path("hooks/ok.sh"), 0o755);
    machine.write("hooks/blog.py", 'import os\nprint(os.environ.get("CLAUDE_FILE_PATHS"))\n');
    commit(machine);
  });
  afterAll(() => machine.dispose());

  async function examineWith(settings: object) {
    machine.write(LOCAL, settings);
    return (await examine(machine)).filter(({ check }) => check !== "not-logged-in");
  }

  test.each(IN_SETTINGS)("finds %s (%s) in %j", async (check, status, settings, fix) => {
    expect(await examineWith(settings)).toEqual([{ check, status, message: expect.stringContaining(fix) }]);
  });

  test("finds nothing in ordinary ones, and runs none of their hooks", async () => {
    const all: any = { hooks: {} };
    for (const { hooks = {}, ...rest } of ORDINARY as any[]) {
      Object.assign(all, rest);
      for (const [event, groups] of Object.entries<any>(hooks)) (all.hooks[event] ??= []).push(...groups);
    }
    expect(await examineWith(all)).toEqual([]);
    expect(machine.has("ran")).toBe(false);
  });

  test("finds nothing where a script is run for a hook, made by it, optional or elsewhere", async () => {
    const lines = [
      'uv run "$CLAUDE_PROJECT_DIR"/hooks/plain.py',
      "npm run build && node dist/check.js",
      "chmod +x hooks/ok.js && ./hooks/ok.js",
      "if [ -d .venv ]; then .venv/bin/ruff check .; fi",
      '[ -n "$CI" ] && ./ci/only.sh; exit 0',
      "docker compose exec -T app python manage.py check",
      "ssh dev ./scripts/notify.sh",
      "yarn workspace web node check.js",
    ];
    machine.write("hooks/plain.py", "");
    const hooks = { PostToolUse: [{ hooks: lines.map((line) => command(line)) }] };
    expect(await examineWith({ hooks, permissions: { deny: ["Write(./.env)", "Edit(.env)"] } })).toEqual([]);
    expect(await examineWith(onEdit("uv run hooks/gone.py"))).toMatchObject([{ check: "script-missing" }]);
  });

  test("lets a closer file turn hooks back on", async () => {
    machine.write(join(machine.home, SETTINGS), { disableAllHooks: true });
    expect(await examineWith({ disableAllHooks: false })).toEqual([]);
  });
});

test.for(ELSEWHERE)("finds %s (%s): %s", async ([check, status, fix, plant], { skip }) => {
  const { machine, server } = await connected();
  commit(machine);
  const launch = (await plant(machine, server)) as Launch | undefined;
  skip(!!launch?.etc && !canMount, "It needs root, for a private mount namespace.");
  expect(await examine(machine, launch)).toContainEqual({
    check,
    status,
    message: expect.stringContaining(fix),
  });
});

test("finds nothing at the root, in a subfolder or in a worktree of a sound install, and records nothing", async () => {
  const { machine, server } = await connected();
  machine.write("web/a.js", "");
  commit(machine);
  machine.git("worktree", "add", "-q", "../tree");
  for (const cwd of [".", "web", "../tree"]) expect(await examine(machine, { cwd }), cwd).toEqual([]);
  expect([...machine.spooled(), ...server.events, ...machine.residents()]).toEqual([]);
});

test("finds what each gate lacks, and runs none", async () => {
  const cases: [gate: object, lack?: string][] = [
    [{ run: "cd web && CI=1 no-such-tool | cat" }, "no-such-tool is not on PATH"],
    [{ run: "./check.sh" }, "check.sh does not exist"],
    [{ run: "node plain.js", cwd: "web" }, "web/plain.js does not exist"],
    [{ run: "./plain.js" }, "plain.js is not executable"],
    [{ run: "npm run lint" }, 'no script "lint"'],
    [{ run: "npm test", cwd: "web" }, 'no script "test"'],
    [{ run: "true", cwd: "gone" }, "no folder gone"],
    [{ file: "notes.md" }, "notes.md does not exist"],
    [{ run: "touch ran; node plain.js && npm test" }],
    [{ run: "no-such-tool", stage: "off" }],
    [{ run: 'check() { [[ -n "$FILE" ]]; }; ! check && "$LINTER" . && exit 0' }],
    [{ run: "command -v no-such-tool && no-such-tool" }],
    [{ run: "source .venv/bin/activate && no-such-tool" }],
    [{ run: "PATH=bin:$PATH no-such-tool" }],
    [{ run: "npx --no-install no-such-tool" }],
    [{ run: "npm run lint --workspace web && node dist/check.js" }],
    [{ file: "plain.js" }],
    [{ brief: true }],
  ];
  const machine = await installed();
  for (const path of ["plain.js", ".venv/bin/activate"]) machine.write(path, "");
  machine.write("package.json", { scripts: { test: "touch ran" } });
  machine.write("web/package.json", {});
  setGates(
    machine,
    cases.map(([gate], index) => ({ id: `gate-${index}`, on: "session-start", ...gate })),
  );
  const findings = (await examine(machine)).filter(({ status }) => status === "fault");
  expect(findings.map(({ message }) => message)).toEqual(
    cases.flatMap(([, lack], index) => (lack ? [expect.stringMatching(`"gate-${index}".*${lack}`)] : [])),
  );
  expect(machine.has("ran")).toBe(false);
});

test.each(["local", "user"])("asks for no commit of a %s install", async (scope) => {
  const machine = newMachine();
  await machine.run("init", "--scope", scope);
  expect((await examine(machine)).map(({ check }) => check)).toEqual(["not-logged-in"]);
});

test("passes a strict install that has no server yet", async () => {
  const machine = await installed();
  await machine.run("init", "--preset", "strict");
  expect((await examine(machine)).map(({ check }) => check)).toEqual(["uncommitted", "not-logged-in"]);
});
