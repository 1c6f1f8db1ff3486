import { readFileSync } from "node:fs";
import { parsePolicy } from "@/core/policy";
import { installPaths } from "../project/install-paths";
import { type Command, readArgs, requireProject } from "./command";
import { countOf, report } from "./terminal";

export const validate: Command = {
  usage: "[FILE|-] [--json]",
  summary: "List the mistakes in a policy. Exits 0 only when it has none.",
  run(args) {
    const { values, positionals } = readArgs(args, { json: { type: "boolean" } }, 1);
    const path = positionals[0] ?? installPaths(requireProject().root).policy;
    const { policy, problems } = parsePolicy(readFileSync(path === "-" ? 0 : path, "utf8"));
    const [rules, gates] = [policy?.rules.length ?? 0, policy?.gates?.length ?? 0];
    report(
      values.json,
      { rules, problems },
      problems.length > 0
        ? problems
        : [`${countOf(rules, "rule")}${gates > 0 ? ` and ${countOf(gates, "gate")}` : ""}, no mistakes.`],
    );
    return problems.length > 0 ? 1 : 0;
  },
};
