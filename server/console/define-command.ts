import { statSync } from "node:fs";
import { constants } from "node:os";
import { parseArgs } from "node:util";
import type { Storage } from "../database/connect";
import { hasEmbedded, postgresFolderIn } from "../database/embedded";
import { StartError } from "../errors";
import { startLog } from "../observability/start-log";
import { readStorage } from "../start/config";
import { reportFailure } from "./report-failure";

interface Definition<Switch extends string> {
  name: string;
  /** Its one argument as help shows it, such as `FILE`. */
  operand: string;
  summary: string;
  /** What each of its own flags does. */
  switches?: Record<Switch, string>;
  /** Gives what to print: `text`, or the other fields with `--json`. Throw a `StartError` to refuse. */
  run(input: {
    operand: string;
    switches: Set<Switch>;
    storage: Storage;
  }): Promise<{ text: string } & Record<string, unknown>>;
}

/** The default export of `server/commands/NAME.ts`, which the bin runs as `hookline NAME`. */
export function defineCommand<Switch extends string = never>(definition: Definition<Switch>) {
  const switches = Object.keys(definition.switches ?? {}) as Switch[];
  const usage = describeUsage(definition);

  function readArgs(args: string[]) {
    const flags = Object.fromEntries(
      [...switches, "json"].map((name) => [name, { type: "boolean" } as const]),
    );
    const { values, positionals } = parseArgs({
      args,
      allowPositionals: true,
      options: { ...flags, data: { type: "string" } },
    });
    const [operand] = positionals;
    if (!operand || positionals.length > 1) throw new Error(`Name one ${definition.operand}.`);
    const own = new Set(switches.filter((name) => name in values));
    return { operand, data: values.data, isJson: "json" in values, own };
  }

  return async (args: string[]): Promise<number> => {
    if (args.includes("--help") || args.includes("-h")) {
      console.log(usage);
      return 0;
    }
    let input;
    try {
      input = readArgs(args);
    } catch (error) {
      process.stderr.write(`${(error as Error).message}\n\n${usage}\n`);
      return 2;
    }
    try {
      startLog("warn");
      // By way of `exit`, so that its listeners delete half-written files.
      for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const)
        process.on(signal, () => process.exit(128 + constants.signals[signal]));
      const storage = chooseStorage(input.data);
      const { text, ...fields } = await definition.run({
        operand: input.operand,
        switches: input.own,
        storage,
      });
      console.log(input.isJson ? JSON.stringify(fields) : text);
      return 0;
    } catch (error) {
      return reportFailure(error);
    }
  };
}

function chooseStorage(data: string | undefined): Storage {
  const storage = readStorage(data, process.env);
  if (data && storage.databaseUrl && hasEmbedded(storage.dataFolder)) {
    throw new StartError(
      "Both --data and DATABASE_URL name a database: leave out the one that you do not mean.",
    );
  }
  const isRoot = process.getuid?.() === 0;
  if (
    !storage.databaseUrl &&
    isRoot &&
    statSync(postgresFolderIn(storage.dataFolder), { throwIfNoEntry: false })?.uid
  ) {
    throw new StartError(
      `Root would leave files in ${storage.dataFolder} that its server cannot open: run this as the folder's owner.`,
    );
  }
  return storage;
}

function describeUsage({ name, operand, summary, switches = {} }: Omit<Definition<string>, "run">): string {
  const flags = Object.entries({
    ...switches,
    "data DIR": "The server's data folder, unless DATABASE_URL is set (default: as for serve)",
    json: "Report as JSON",
  });
  const width = Math.max(...flags.map(([flag]) => flag.length)) + 2;
  return [
    `Usage: hookline ${name} ${operand} ${flags.map(([flag]) => `[--${flag}]`).join(" ")}`,
    "",
    summary,
    "",
    ...flags.map(([flag, meaning]) => `  --${flag.padEnd(width)}${meaning}`),
  ].join("\n");
}
