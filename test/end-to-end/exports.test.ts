/** Every export, as the server gives it, in the real client. The only pushes go to a scratch bare remote. */

import { cpSync, readFileSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { strFromU8, unzipSync } from "fflate";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { presetPolicy, withStage } from "@/core/policy";
import { compileSettings, SANDBOX_SETTINGS } from "@/core/settings";
import { newMachine } from "../recorder/setup";
import { openView, see, signInOnPage, startBrowser } from "../support/browser";
import { drive } from "../support/drive-claude.mjs";
import { Machine } from "../support/machine";
import { canMount, canRunClient, canSandbox, chromiumPath } from "../support/programs";
import { ADMIN, type Server, startServer } from "../support/server";

const RULES = [
  { id: "git-force-push", stage: "block" },
  { id: "generated", stage: "block", write: ["gen/**", "src/api/**", "lock.json"] },
  { id: "notes", stage: "block", read: "private/notes.md" },
  { id: "pipe-to-shell", stage: "block" },
  { id: "deploys", stage: "ask", command: "echo deploy *" },
  { id: "greetings", stage: "warn", command: "echo hello *", message: "Say hi." },
];
const ALLOWED = "git tag made-up";
const ONE_SHOT = { HOOKLINE_RESIDENT: "0" };
const PLUGIN_POLICY = "hookline/.claude/hookline/policy.json";

let server: Server, repo: string;

const download = (path: string) =>
  fetch(`${server.url}/api/v1${repo}/${path}`, { headers: { authorization: `Bearer ${ADMIN.token}` } });
const exported = async (path: string) => (await download(path)).text();

async function unzipPlugin(machine: Machine, folder: string, query = "") {
  const files = unzipSync(new Uint8Array(await (await download(`plugin${query}`)).arrayBuffer()));
  for (const [path, bytes] of Object.entries(files)) machine.write(join(folder, path), strFromU8(bytes));
  return join(folder, "hookline");
}

beforeAll(async () => {
  server = await startServer();
  const lead = new Machine();
  await lead.run("init", "--server", server.url);
  const policy = lead.readJson(".claude/hookline/policy.json");
  const rules = [...RULES, { id: "skip-checks", stage: "block" }];
  lead.write(".claude/hookline/policy.json", { ...policy, rules, allow: [`Bash(${ALLOWED})`] });
  await lead.run("login", "--token", ADMIN.token);
  await lead.dispose();
  repo = `/repos/${(await server.get("/repos")).rows[0].id}`;
  await server.patch(`${repo}/rules/skip-checks`, { stage: "log", reason: "Too strict" });
});

afterAll(() => server.dispose());

test("the API exports one rule, says what covers each, and refuses what it does not know", async () => {
  expect(await exported("settings")).toBe(await exported("settings?scope=project"));
  expect((await server.get(`${repo}/settings?rule=notes`)).permissions).toEqual({
    deny: ["Read(/private/notes.md)"],
  });
  expect((await server.get(`${repo}/policy?rule=notes`)).rules).toEqual([RULES[2]]);
  const { rows, retired } = await server.get(`${repo}/layers`);
  expect(rows.filter(({ native }: any) => native.length === 0).map(({ rule }: any) => rule)).toEqual([
    "pipe-to-shell",
    "greetings",
    "skip-checks",
  ]);
  expect(rows.filter((row: any) => row.isSandboxed).map(({ rule }: any) => rule)).toEqual([
    "generated",
    "notes",
  ]);
  expect(retired.deny).toContain("Bash(git commit -n *)");
  expect((await download("settings?scope=global")).status).toBe(400);
  for (const path of ["settings", "policy", "plugin", "layers"]) {
    expect((await download(`${path}?rule=nope`)).status).toBe(404);
    expect((await server.request("GET", `${repo}/${path}`, undefined, null)).status).toBe(401);
  }
});

describe.skipIf(!canRunClient)("the real client", { timeout: 120_000 }, () => {
  const bash = (command: string) => ({ name: "Bash", input: { command } });
  const ALLOW_TOOLS = ["--allowedTools", "Bash,Read,Write"];

  interface Launch {
    args?: string[];
    folder?: string;
    /** A folder that stands in for /etc, in a mount namespace of the client's own. */
    etc?: string;
  }

  async function claude(
    machine: Machine,
    calls: any[],
    { args = [], folder = ".", etc }: Launch = {},
    tools = ALLOW_TOOLS,
  ) {
    const steps = calls.map((call) => ({ tools: [call] }));
    const options = {
      cwd: machine.path(folder),
      home: machine.home,
      steps,
      env: ONE_SHOT,
      args: [...args, ...tools],
    };
    if (!etc) return drive(options);
    const driver = [process.execPath, resolve("test/support/drive-claude.mjs"), "--inner"];
    const mount = ["--mount", "sh", "-c", 'mount --bind "$0" /etc && exec "$@"', etc];
    const { child, done } = machine.start("unshare", [...mount, ...driver]);
    child.stdin.end(JSON.stringify(options));
    return JSON.parse((await done).stdout) as Awaited<ReturnType<typeof drive>>;
  }

  /** A repository whose history differs from its remote's. */
  function diverged() {
    const machine = newMachine({ remote: null, name: "my shop" });
    const remote = join(machine.folder, "shop.git");
    machine.git("init", "-q", "--bare", remote);
    machine.git("remote", "add", "origin", remote);
    machine.git("push", "-q", "origin", "main");
    machine.git("commit", "-q", "--amend", "--allow-empty", "-m", "Rewritten");
    machine.write("private/notes.md", "made-up notes");
    const isPushed = () =>
      machine.git("--git-dir", remote, "rev-parse", "main") === machine.git("rev-parse", "HEAD");
    return { machine, isPushed };
  }

  async function expectEnforced(
    { machine, isPushed }: ReturnType<typeof diverged>,
    launch: Launch,
    hasHook: boolean,
  ) {
    const write = (path: string) => ({
      name: "Write",
      input: { file_path: machine.path(path), content: "a" },
    });
    const stopped = [
      bash("git push --force origin main"),
      bash("echo deploy now"),
      { name: "Read", input: { file_path: machine.path("private/notes.md") } },
      ...["gen/a.ts", "src/api/a.ts", "lock.json"].map(write),
      // No native entry matches this spelling.
      ...(hasHook ? [bash("git push origin +main")] : []),
    ];
    const passed = [
      ...["web/gen/a.ts", "web/src/api/a.ts", "web/lock.json"].map(write),
      bash("echo hello you"),
    ];
    const run = await claude(machine, [...stopped, ...passed], launch);
    expect(run.toolResults.map(({ isError }) => isError)).toEqual([
      ...stopped.map(() => true),
      ...passed.map(() => false),
    ]);
    expect(run.toolResults[0]!.text).toContain(hasHook ? "rule git-force-push" : "has been denied");
    expect(JSON.stringify(run.requests.at(-1).messages).includes("Say hi.")).toBe(hasHook);
    expect(isPushed()).toBe(false);

    await claude(machine, [bash("git push --force-with-lease origin main")], launch);
    expect(isPushed()).toBe(true);
  }

  describe.each([
    ["native permissions alone", false],
    ["the hook too", true],
  ])("with %s", (_, hasHook) => {
    test.each([
      ["project", ".claude/settings.json"],
      ["local", ".claude/settings.local.json"],
      ["user", "../.claude/settings.json"],
    ])("enforces the %s snippet", async (scope, file) => {
      const clone = diverged();
      const { machine } = clone;
      if (hasHook) {
        await machine.run("init", "--scope", scope);
        machine.write(".claude/hookline/policy.json", await exported("policy"));
      }
      machine.write(file, await exported(`settings?scope=${scope}`));
      await expectEnforced(clone, {}, hasHook);
    });

    test.skipIf(!canMount)("enforces the managed snippet", async () => {
      const clone = diverged();
      const { machine } = clone;
      const etc = join(machine.folder, "etc");
      machine.write(join(etc, "claude-code/managed-settings.json"), await exported("settings?scope=managed"));
      cpSync("/etc/passwd", join(etc, "passwd"));
      if (hasHook) await unzipPlugin(machine, join(etc, "claude-code"));
      machine.write(".claude/settings.json", { disableAllHooks: true });
      await expectEnforced(clone, { etc }, hasHook);
    });
  });

  test("enforces the plugin from its folder, and leaves nothing on the machine", async () => {
    const clone = diverged();
    const plugin = await unzipPlugin(clone.machine, join(clone.machine.home, "my plugins"));
    await expectEnforced(clone, { args: ["--plugin-dir", plugin] }, true);
    expect(clone.machine.privateFiles()).toEqual([]);
  });

  test("validates and installs one rule's plugin, which then holds in a subfolder", async () => {
    const { machine } = diverged();
    const plugin = await unzipPlugin(machine, machine.folder, "?rule=generated");
    expect(machine.readJson(join(machine.folder, PLUGIN_POLICY)).rules).toEqual([RULES[1]]);
    const manifest = "node_modules/@anthropic-ai/claude-code/package.json";
    const client = resolve(manifest, "..", JSON.parse(readFileSync(manifest, "utf8")).bin.claude);
    const env = {
      CLAUDE_CONFIG_DIR: join(machine.home, ".claude"),
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    };
    for (const args of [
      ["validate", plugin],
      ["marketplace", "add", plugin],
      ["install", "hookline@hookline"],
    ]) {
      const { child, done } = machine.start(client, ["plugin", ...args], { env });
      child.stdin.end();
      expect(await done).toMatchObject({ code: 0 });
    }
    const run = await claude(machine, [bash("echo a > ../lock.json"), bash("touch lock.json")], {
      folder: "private",
    });
    expect(run.toolResults).toMatchObject([
      { text: expect.stringContaining("rule generated") },
      { isError: false },
    ]);
  });

  test("lets calls run, and says so, where the plugin's recorder is gone", async () => {
    const machine = newMachine();
    const plugin = await unzipPlugin(machine, machine.folder);
    rmSync(join(plugin, ".claude/hookline/hookline.mjs"));
    const args = ["--plugin-dir", plugin, "--verbose", "--output-format", "stream-json"];
    const run = await claude(machine, [bash("echo deploy now")], { args });
    expect(run.toolResults).toMatchObject([{ isError: false }]);
    expect(run.stdout).toContain("Hookline is not applying its rules");
  });

  test("runs what the policy allows with no prompt", async () => {
    const machine = newMachine();
    machine.write(".claude/settings.json", await exported("settings"));
    machine.write("../.claude/.claude.json", {
      projects: { [machine.repo]: { hasTrustDialogAccepted: true } },
    });
    await claude(machine, [bash(ALLOWED), bash("git tag other")], {}, ["--permission-mode", "default"]);
    expect(machine.git("tag")).toBe("made-up");
  });

  test.each([
    ["project", ".claude/settings.json"],
    ["user", "../.claude/settings.json"],
  ] as const)("loads every built-in's entries at %s scope with no complaint", async (scope, file) => {
    const machine = newMachine();
    const strict = presetPolicy("strict");
    const policy = strict.rules.reduce((current, { id }) => withStage(current, id, "block"), strict);
    const settings = compileSettings(policy, scope);
    const log = join(machine.folder, "debug.log");
    machine.write(file, settings);
    machine.write(".env", "MADE_UP=1");
    const run = await claude(machine, [bash("cat .env"), bash("git status")], {
      args: ["--debug-file", log],
    });
    expect(run).toMatchObject({ stderr: "", toolResults: [{ isError: true }, { isError: false }] });
    const loaded = machine
      .read(log)
      .split("\n")
      .find((line) => /deny rule\(s\)/.test(line) && line.includes(scope));
    expect(settings.permissions!.deny!.filter((entry) => !loaded?.includes(entry))).toEqual([]);
  });

  test.skipIf(!canSandbox)("keeps a script from a denied path only with the sandbox", async () => {
    const { machine } = diverged();
    machine.write("gen/a.ts", "old");
    machine.write("peek.sh", "cat private/notes.md; echo new > gen/a.ts; echo ran");
    const snippet = JSON.parse(await exported("settings"));
    const peek = async (settings: object) => {
      machine.write(".claude/settings.json", settings);
      const { text } = (await claude(machine, [bash("sh peek.sh")])).toolResults[0]!;
      expect(text).toContain("ran");
      return [text.includes("made-up notes"), machine.read("gen/a.ts").trim()];
    };
    expect(await peek({ ...snippet, ...SANDBOX_SETTINGS })).toEqual([false, "old"]);
    expect(await peek(snippet)).toEqual([true, "new"]);
  });
});

test.skipIf(!chromiumPath)(
  "the dialog merges a picked file as `pull` would",
  { timeout: 120_000 },
  async () => {
    const browser = await startBrowser();
    try {
      const page = await browser.newPage(server.url);
      await page.goto("/sign-in");
      await signInOnPage(page, ADMIN);
      await openView(page, "Policy");
      await page.getByRole("button", { name: "Export" }).click();
      await page.getByRole("button", { name: "Merge" }).click();
      await page.getByLabel("Your current file").fill('{ "a": 1,, }');
      await see(page.getByRole("dialog").getByRole("alert")).toContainText("line 1, column 10");

      const theirs = {
        model: "made-up",
        permissions: { deny: ["Bash(git push -f:*)", "Bash(git commit -n *)"] },
      };
      const current = `\uFEFF${JSON.stringify(theirs, null, "\t").replaceAll("\n", "\r\n")}`;
      const choosing = page.waitForEvent("filechooser");
      await page.getByRole("button", { name: "Choose a file" }).click();
      await (
        await choosing
      ).setFiles({ name: "settings.json", mimeType: "application/json", buffer: Buffer.from(current) });
      const changes = page.getByRole("region", { name: "Changes" });
      await see(changes).toContainText('"Bash(git push --force *)"');
      await see(changes.getByText(/^- /)).toHaveCount(0);
      const downloadMerged = async () => {
        const downloading = page.waitForEvent("download");
        await page.getByRole("figure", { name: "Merged" }).getByRole("link", { name: "Download" }).click();
        return readFileSync(await (await downloading).path(), "utf8");
      };

      const machine = newMachine();
      machine.write(".claude/settings.json", current);
      machine.write(".claude/hookline/policy.json", await exported("policy"));
      await machine.run("login", "--token", ADMIN.token);
      await machine.run("pull");
      expect(await downloadMerged()).toBe(machine.read(".claude/settings.json").replace("\uFEFF", ""));

      await page.getByLabel("Bash(git commit -n *)").check();
      expect(await downloadMerged()).not.toContain("git commit -n");

      await page.getByRole("button", { name: "Layers" }).click();
      const layers = page.getByRole("list", { name: "Layers of each rule" }).getByRole("listitem");
      await see(layers.filter({ hasText: "pipe-to-shell" })).toContainText("Hook alone");
      await see(layers.filter({ hasText: "git-force-push" })).toContainText("3 native entries");
      expect(browser.errors).toEqual([]);
    } finally {
      await browser.close();
    }
  },
);
