import { pathInput } from "@/core/claude-code";
import type { HookEvent } from "@/core/events/schema";
import { gatePlayer } from "./play-gates";
import type { Random } from "./random";
import { ROOT, ScriptedSession, type Setting } from "./scripted-session";
import { LOOKS, MCP_TOOLS, NEW_RISK, RISKS, type Stack, WORDS } from "./stacks";

/** One made-up working session: look around, edit, check, repair and commit, with the odd risky idea. */
export function playSession(
  random: Random,
  setting: Setting & { stack: Stack; daysAgo: number },
  startAt: number,
): HookEvent[] {
  const { stack, daysAgo } = setting;
  const session = new ScriptedSession(random, setting, startAt);
  const bash = (command: string, ms: number, more = {}) => session.call("Bash", { command }, { ms, ...more });
  const gates = gatePlayer(random, session, setting);
  const onFile = (tool: string, file: string) => {
    const hasRun = session.call(tool, pathInput(tool, `${ROOT}/${file}`) ?? {}, { ms: 6 });
    if (hasRun && tool === "Edit") gates.afterEdit(file);
    return hasRun;
  };
  const fill = (template: string) => {
    const file = random.favour(stack.files);
    const values = [random.pick(WORDS), file, file.replace(/\/[^/]*$/, ""), random.between(3, 150)];
    return template.replace(/\$(\d)/g, (_, place: string) => String(values[Number(place) - 1]));
  };

  function look(command: string) {
    const isMissing = !command.startsWith("git") && random.chance(0.04);
    bash(command, 25, {
      error: isMissing ? `${command.split(" ")[0]}: No such file or directory` : undefined,
    });
  }

  function lookAround() {
    for (let count = random.between(1, 5); count > 0; count--) {
      if (random.chance(0.5)) look(fill(random.favour(stack.looks ?? LOOKS)));
      else onFile(random.favour(["Read", "Grep", "Glob"]), random.favour(stack.files));
    }
    if (random.chance(0.12))
      session.call(
        random.favour(MCP_TOOLS),
        { id: 1 },
        { ms: 900, error: random.chance(0.06) ? "Not found" : undefined },
      );
    if (random.chance(0.1)) bash(`gh pr view ${random.between(100, 999)}`, 800, { answer: "approve" });
  }

  function change() {
    const files = Array.from({ length: random.between(1, 3) }, () => random.favour(stack.files));
    for (const file of files) {
      if (random.chance(0.04)) session.missEdit({ file_path: `${ROOT}/${file}` });
      onFile("Edit", file);
    }
    const check = random.favour(stack.checks);
    // The first two files are fragile, and the fourth has lately become so.
    const fragility = (file: string) =>
      [0.2, 0.16, 0.04, daysAgo < 25 ? 0.8 : 0.04][stack.files.indexOf(file)] ?? 0.05;
    const culprit = files.find((file) => random.chance(fragility(file)));
    if (!culprit && random.chance(0.02))
      bash(check.command, check.ms, { error: "Error: connect ECONNREFUSED 127.0.0.1:5432" });
    for (let tries = culprit ? random.favour([1, 2, 3, 4]) : 0; culprit && tries > 0; tries--) {
      bash(check.command, check.ms, { error: check.error(culprit, random.between(5, 240)) });
      if (random.chance(0.06)) return;
      onFile("Edit", culprit);
    }
    bash(check.command, check.ms);
  }

  function doChores() {
    if (random.chance(0.2)) bash(...random.favour(stack.chores));
    if (random.chance(0.05)) {
      const { tried, error, works } = stack.misstep;
      const word = random.pick(WORDS);
      bash(`${tried} ${word}`, 1500, { error });
      bash(`${works} ${word}`, 3000);
    }
    if (random.chance(0.2)) {
      const [tool, target, ...fallbacks] = random.favour(RISKS);
      const word = random.pick(WORDS);
      const attempt = (template: string) => {
        const text = template.replace("$1", word);
        return tool === "Bash" ? bash(text, 300) : onFile(tool, text);
      };
      const hasRun = attempt(target);
      if (hasRun && random.chance(0.15)) attempt(target);
      if (!hasRun && fallbacks.length > 0 && random.chance(0.7)) attempt(random.favour(fallbacks));
    }
    if (daysAgo < 14 && random.chance(0.03)) bash(NEW_RISK, 900);
    if (random.chance(0.025)) bash(fill("gh release create v1.$4"), 2000, { answer: "refuse" });
    if (random.chance(0.3)) {
      gates.beforeCommit();
      bash(fill(`git add -A && git commit -m "Fix $1 ${random.hex(4)}"`), 160);
    }
    if (random.chance(0.1)) bash("git push", 1600);
  }

  session.hook("SessionStart", { source: "startup" });
  gates.atStart();
  for (let turns = random.between(1, 6); turns > 0; turns--) {
    session.turn(() => {
      if (random.chance(0.12)) session.subagent("Explore", lookAround);
      else lookAround();
      if (random.chance(0.8)) change();
      doChores();
      gates.atStop((file) => onFile("Edit", file));
    });
  }
  session.hook("SessionEnd", { reason: "prompt_input_exit" });
  return session.events;
}
