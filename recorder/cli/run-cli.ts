import { suggestSpelling } from "@/core/policy/suggest";
import { BUILD, VERSION } from "../build";
import { hasCode, messageOf } from "../errors";
import { ownCommand } from "../machine/own-command";
import { approval } from "./approval";
import { capture } from "./capture";
import { check } from "./check";
import { type Command, UsageError } from "./command";
import { doctor } from "./doctor";
import { flush } from "./flush";
import { importCommand } from "./import";
import { init } from "./init";
import { login } from "./login";
import { logout } from "./logout";
import { pause } from "./pause";
import { notify } from "./notify";
import { pull } from "./pull";
import { resume } from "./resume";
import { stage } from "./stage";
import { stop } from "./stop";
import { tail } from "./tail";
import { print, printError } from "./terminal";
import { uninstall } from "./uninstall";
import { upgrade } from "./upgrade";
import { validate } from "./validate";

/** The package's `bin` runs these itself, so only a recorder on its own gets here. */
const ofServer = (usage: string, summary: string): Command => ({
  usage,
  summary,
  run() {
    throw new Error("This file is only the recorder. Install the hookline package to run a server.");
  },
});

const COMMANDS = new Map(
  Object.entries({
    serve: ofServer("[--port N] [--host H] [--data DIR] [--demo]", "Run the server and its dashboard."),
    init,
    login,
    import: importCommand,
    pull,
    stage,
    check,
    validate,
    tail,
    pause,
    resume,
    notify,
    approval,
    doctor,
    capture,
    upgrade,
    flush,
    stop,
    logout,
    uninstall,
    backup: ofServer("FILE [--data DIR]", "Write all of a server's data to one file."),
    restore: ofServer("FILE [--replace] [--data DIR]", "Load a backup into a server's database."),
    "reset-password": ofServer(
      "EMAIL [--data DIR]",
      "Give a person a new password, on the server's machine.",
    ),
  }),
);

const isHelpFlag = (arg: string | undefined) => arg === "--help" || arg === "-h";

export async function runCli(name: string | undefined, args: string[]): Promise<void> {
  process.stdout.on("error", (error) => process.exit(hasCode(error, "EPIPE") ? 0 : 1));
  if (name === undefined || name === "help" || isHelpFlag(name)) return printHelp();
  if (name === "--version" || name === "-v") return print(`${VERSION} (${BUILD})`);

  const command = COMMANDS.get(name);
  const usage = command
    ? `Usage: hookline ${name} ${command.usage}`.trim()
    : `For the list, run: ${ownCommand()} --help`;
  if (command && isHelpFlag(args[0])) return print(usage, "", command.summary);
  try {
    if (!command)
      throw new UsageError(`There is no command "${name}".${suggestSpelling(name, [...COMMANDS.keys()])}`);
    process.exitCode = (await command.run(args)) ?? 0;
  } catch (error) {
    printError(error instanceof UsageError ? `${error.message}\n${usage}` : messageOf(error));
    process.exitCode = error instanceof UsageError ? 2 : 1;
  }
}

function printHelp(): void {
  print(
    `Hookline ${VERSION}: see what Claude Code does for your team, and turn it into rules.`,
    "",
    "Usage: hookline COMMAND [OPTIONS]",
    "",
    ...[...COMMANDS].map(([name, { summary }]) => `  ${name.padEnd(16)}${summary}`),
    "",
    `For a command's options, run: ${ownCommand()} COMMAND --help`,
  );
}
