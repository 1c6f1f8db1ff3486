import { spawnSync } from "node:child_process";
import { join } from "node:path";
import * as v from "valibot";
import { listRunning } from "@/core/gates";
import { displayPath, type Place } from "@/core/paths";
import type { Gate } from "@/core/policy";
import { type Command, isKnown, readLine } from "@/core/shell";
import { readJson, statOf } from "../machine/files";
import { placeAt } from "../project/place";
import type { Project } from "../project/project";
import { fault, type Finding } from "./finding";
import { isUnrunnable, listNeeded, listScripts, statScript } from "./scripts";

/** Such a line finds its programs where only running it would tell. */
const CHANGES_PATH = /\bPATH\+?=|(?:^|[;&({\n]|\bthen)\s*(?:source|eval|\.)\s/;

const manifestSchema = v.object({ scripts: v.optional(v.record(v.string(), v.unknown()), {}) });

/** A gate that cannot run holds nobody. None is run here. */
export function checkGates({ root, policy }: Project): Finding[] {
  return listRunning(policy).flatMap((gate) => {
    const lack = findLack(gate, placeAt(join(root, gate.cwd ?? ""), root, process.env.TMPDIR));
    return lack
      ? fault("gate-missing", `The gate "${gate.id}" cannot run: ${lack}, or change the gate.`)
      : [];
  });
}

function findLack({ cwd, file, run = "" }: Gate, place: Place): string | undefined {
  if (!statOf(place.cwd)?.isDirectory()) return `there is no folder ${cwd}. Restore it`;
  if (file && !statOf(join(place.cwd, file))) return `${file} does not exist. Restore it`;
  const keepsPath = !CHANGES_PATH.test(run);
  return listNeeded(run, readLine(run, place).commands)
    .flatMap((each) => [keepsPath && findProgramLack(each), findScriptLack(each, place), findTaskLack(each)])
    .find((lack) => typeof lack === "string");
}

function findScriptLack(command: Command, place: Place): string | undefined {
  for (const script of listScripts(command, place)) {
    const shown = displayPath(script.path, place);
    if (!statScript(script)) return `${shown} does not exist. Restore it`;
    if (isUnrunnable(script)) return `${shown} is not executable. Run chmod +x on it`;
  }
  return undefined;
}

/** A wrapper such as `npx` has places of its own to look in, so only what bash itself starts is looked for. */
function findProgramLack({ name, parent }: Command): string | undefined {
  if (parent || !name || !isKnown(name) || name.text.includes("/")) return undefined;
  const { status } = spawnSync("bash", ["-c", 'type -- "$1"', "bash", name.text], { stdio: "ignore" });
  return status === 1 ? `${name.text} is not on PATH. Install it` : undefined;
}

/** Only npm's plainest forms: an option can name another package, and yarn and bun run programs this way too. */
function findTaskLack({ argv, cwd }: Command): string | undefined {
  const [, task] = /^npm (?:run |(?=test$))([\w:.]+[\w:.-]*)$/.exec(argv.join(" ")) ?? [];
  const scripts = task && readJson(join(cwd, "package.json"), manifestSchema)?.scripts;
  return scripts && !(task in scripts) ? `package.json has no script "${task}". Add it` : undefined;
}
