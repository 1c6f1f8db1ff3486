import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  realpathSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, describe, expect, test } from "vitest";
import { callFacts, readCall } from "@/core/calls";
import { readRuns } from "@/core/commands";
import { bash, matchedRules, place } from "./support";

test.each([
  ["sudo -u app env A=1 git push", ["sudo -u app env A=1 git push", "env A=1 git push", "git push"]],
  ['B=main; git log "$B" $OTHER', ["git log main $OTHER"]],
  ["echo $(date) | wc", ["date", "echo $(date)", "wc"]],
  ["for t in a b; do make $t; done", ["make a", "make b"]],
  ["f() { ls $1; }; f src", ["ls src"]],
])("reads %j as its commands", (line, commands) => {
  expect(bash(line).commands.map(({ argv }) => argv.join(" "))).toEqual(commands);
});

test.each([
  ["sort < a.txt > ../b.txt 2>/dev/null", ["a.txt"], ["~/b.txt"]],
  ["cd web && cp a.ts b.ts lib/", ["web/a.ts", "web/b.ts"], ["web/lib/a.ts", "web/lib/b.ts"]],
  ["mv a.ts{,.bak}", [], ["a.ts", "a.ts.bak"]],
  ["grep -A 2 -e x /etc/hosts | tee -a log", ["/etc/hosts"], ["log"]],
  ['cat "$DIR/a"', ["…/a"], []],
])("finds what %j reads and writes", (line, reads, writes) => {
  expect(bash(line)).toMatchObject({ reads, writes });
});

test.each([
  ["Bash", { command: 'rm -rf src\necho "unclosed' }, "partial", ["recursive-delete"]],
  ["Bash", { command: `rm -rf src; ${"$(".repeat(5000)}` }, "partial", ["recursive-delete"]],
  ["Bash", { command: `rm -rf src; echo ${"a".repeat(1_000_000)}` }, "partial", ["recursive-delete"]],
  ["Bash", { command: "cmd /c del x" }, "partial", []],
  ["Bash", { command: "pwsh -c 'Remove-Item -Recurse dist -ErrorAction Stop'" }, "partial", []],
  ["Bash", { command: 7 }, "partial", []],
  ["PowerShell", { command: "Remove-Item src" }, "none", []],
  ["Read", null, "whole", []],
])("says how much of %s call %# was judged", (tool, input, judged, rules) => {
  const call = readCall(tool, input, place);
  expect([call.judged, matchedRules(call)]).toEqual([judged, rules]);
});

describe.each([
  ["commands", "echo hi\n".repeat(30_000)],
  ["chain", `${"true && ".repeat(30_000)}true`],
  ["word", `echo ${"a".repeat(5_000_000)}`],
  ["string", `echo '${"git reset --hard\n".repeat(20_000)}'`],
  ["heredoc", `cat > a <<EOF\n${"it's $a; git reset --hard\n".repeat(20_000)}EOF`],
  ["script", `bash <<'EOF'\n${"ls\n".repeat(100_000)}EOF`],
  ["paths", `cat ${"a/b ".repeat(1900)}\n`.repeat(4)],
  ["variables", Array.from({ length: 5000 }, (_, index) => `export v${index}=a`).join("\n")],
])("a line past the limits by its %s", (_, huge) => {
  test("still shows what comes after, and takes no text for a command", () => {
    const call = bash(`${huge}\nif true; then git push -f; fi; rm -rf src\n${huge}`);
    expect([call.judged, matchedRules(call)]).toEqual(["partial", ["recursive-delete", "git-force-push"]]);
  });
});

test("a long quoted heredoc is read whole, whatever its brackets", () => {
  const call = bash(`cat > a <<'EOF'\n${"oh :( [\n".repeat(100_000)}EOF\nrm -rf src`);
  expect([call.judged, matchedRules(call)]).toEqual(["whole", ["recursive-delete"]]);
});

test("facts hold arguments as typed, and only the key names of other tools", () => {
  expect(callFacts(bash('TOKEN=abc; git push -f "$TOKEN" > log'))).toEqual({
    commands: [["git", "push", "-f", "$TOKEN"]],
    writes: ["log"],
    builtins: ["git-force-push"],
  });
  expect(callFacts(readCall("mcp__db__query", { sql: "x" }, place))).toEqual({ inputKeys: ["sql"] });
});

describe("privacy", () => {
  const filler = "some words here ".repeat(12);
  test.each([
    "cat > a.txt <<'EOF'\nMARKER\nEOF\nls",
    "cat <<A; cat <<-B\nMARKER\nA\n\tMARKER\n\tB",
    "cat <<EOF\n$(touch MARKER)\nEOF",
    "cat <<EOF\nMARKER",
    "bash <<'EOF'\ncd MARKER && npm run MARKER > MARKER\nMARKER\nEOF",
    "cat <<'EOF' | ssh host sh\nnpm test MARKER\nEOF",
    "git commit -m \"$(cat <<'EOF'\nMARKER\nEOF\n)\"",
    "git commit -m \"$(cat <<'EOF')\"\nMARKER\nEOF",
    "m=$(cat <<EOF\nMARKER\nEOF\n); npm run $m; npm test $m; cat $m; $m; cd $m; make > out",
    "echo `cat <<EOF\nMARKER\nEOF\n`",
    'eval "$(cat <<EOF\ncd MARKER\nEOF\n)"; make > out',
    'env -C "$(cat <<EOF\nMARKER\nEOF\n)" npm test',
    'env -C "$(cat <<EOF\nMARKER\nEOF\n)" sh -c "touch a"',
    "python3 -c 'open(sys.argv[1])' $(cat <<EOF\nMARKER\nEOF\n)",
    "xargs touch <<EOF\nMARKER\nEOF",
    "while read f; do cat $f; done <<EOF\nMARKER\nEOF",
    "cat > x.sh <<EOF\ntouch MARKER\nEOF\nsh x.sh",
    "python3 - <<EOF\nopen('MARKER', 'w'); os.system('ls MARKER')\nEOF",
    "bash -c 'cat <<EOF\nMARKER\nEOF'",
    ") fi cat <<EOF\nMARKER\nEOF",
    "if then cat <<EOF\nMARKER\nEOF",
    `git commit -m "${filler} MARKER"`,
    `gh pr create --body="${filler} MARKER"`,
    `export NOTE="${filler} MARKER"`,
    `sudo bash -c "echo ${filler}; touch MARKER"`,
    `node -e "/* ${filler} */ fs.readFileSync('MARKER')"`,
    `xargs cat <<< "${filler} MARKER"`,
    `npx jest -t "${filler} MARKER"`,
    `echo "${filler} MARKER`,
    `echo "${"a".repeat(100)} sk-MARKER${"0".repeat(30)}"`,
  ])("keeps nothing private of %j", (line) => {
    const call = bash(line);
    const facts = callFacts(call);
    expect(JSON.stringify([call.line, facts, readRuns(call, "ok")])).not.toContain("MARKER");
    expect([call.isCut, facts.isCut]).toEqual([true, true]);
  });

  test("a variable's value stays in its assignment, where redaction knows it by name", () => {
    const call = bash('TOKEN=MARKER; curl -u "$TOKEN" x; sh -c "login $TOKEN"; npm test $TOKEN');
    expect(JSON.stringify([callFacts(call), readRuns(call)])).not.toContain("MARKER");
  });

  test("the rest of the line stays readable", () => {
    expect(bash("cat > a <<EOF\nbody\nEOF\ngit commit -m 'One\n\nTwo' && ls").line).toBe(
      "cat > a <<EOF\n…\nEOF\ngit commit -m 'One…' && ls",
    );
  });
});

describe("with a disk", () => {
  const home = realpathSync(mkdtempSync(join(tmpdir(), "hookline-paths-")));
  const root = join(home, "shop");
  for (const folder of ["src", "certs", "dist", "../.ssh", ".git"])
    mkdirSync(join(root, folder), { recursive: true });
  for (const file of [".env", "certs/tls.key", "notes"]) writeFileSync(join(root, file), "");
  symlinkSync(".env", join(root, "settings.txt"));
  symlinkSync("../src", join(root, "dist/link"));
  symlinkSync(".git", join(root, "meta"));
  symlinkSync(root, join(home, "alias"));
  afterAll(() => rmSync(home, { recursive: true }));

  const disk = {
    home,
    tmpdir: tmpdir(),
    realpath: realpathSync,
    kindOf: (path) => (statSync(path).isDirectory() ? "folder" : "file"),
    listFolder: readdirSync,
  };

  describe.each([root, join(home, "alias")])("at root %#", (at) => {
    test.each([
      ["cat settings.txt", ["secret-read"]],
      ["cat certs/*", ["secret-read"]],
      ["cat src/*", []],
      ["echo x > meta/new/file", ["protected-write"]],
      ["rm -rf dist/link/", ["recursive-delete"]],
      ["rm -rf dist/link dist", []],
      ["rm settings.txt", []],
      ["rm -rf src", ["recursive-delete"]],
      ["rm -rf ~/.ssh", ["recursive-delete"]],
      ["rm -rf ..", ["recursive-delete"]],
      ['rm -rf "$TMPDIR/other"', []],
      ["git checkout notes", ["git-discard"]],
      ["cp .env.example .env", ["protected-write"]],
      ["cp .env.example .env.local", []],
    ])("%j matches %j", (line, rules) => {
      expect(matchedRules(bash(line, { ...disk, root: at, cwd: at }))).toEqual(rules);
    });
  });
});
