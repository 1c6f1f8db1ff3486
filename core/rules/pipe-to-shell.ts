import { isAmong, isFedBy, UNKNOWN, type CodeCall, type Command, type Value } from "../shell";
import { defineRule } from "./define-rule";

export const pipeToShell = defineRule({
  id: "pipe-to-shell",
  meta: {
    title: "Run a download",
    action: "run a script straight from a download",
    why: "It runs code from the network that nobody has read.",
    instead: "Install it with a package manager, or save the script and show it to the person first.",
  },
  // Native entries see one command at a time, and neither `curl` nor `sh` is harmful alone.
  native: {},
  find: (call) => call.commands.filter(runsDownload).map((command) => ({ command })),
});

function downloads({ program, argv, codeCalls }: Command): boolean {
  if (program === "gh") return argv[1] === "api" || (argv[1] === "gist" && argv[2] === "view");
  if (program === "aws" || program === "gsutil") return argv.some((arg) => /^(?:s3|gs):\/\//.test(arg));
  return (
    isAmong(program, "curl wget wget2 fetch http https xh curlie aria2c lynx nc ncat") ||
    (codeCalls?.some(fetches) ?? false)
  );
}

function fetches({ name, owner }: CodeCall): boolean {
  return isAmong(name, "urlopen fetch") || (name === "get" && isAmong(owner?.name, "requests httpx HTTP"));
}

/** Whether a value in inline code comes from something that passes the test, through any chain of calls. */
function comesFrom(value: Value, isSource: (value: Value) => boolean): boolean {
  const reached = new Set([value]);
  for (const next of reached) {
    if (isSource(next)) return true;
    for (const earlier of [next.owner, next.call?.owner, next.call?.args[0]])
      if (earlier) reached.add(earlier);
  }
  return false;
}

/** The download is a statement of its own. In `bash -c "echo $(curl …)"` it is only an argument. */
const UNKNOWN_STATEMENT = new RegExp(`(?:^|[;&|])[ \\t]{0,40}${UNKNOWN}`, "m");

function runsDownload({ script, stdin, codeCalls = [] }: Command): boolean {
  // In other languages an unknown stretch is most often inside a string, so there it must come first.
  const isStatement =
    codeCalls.length > 0
      ? script?.text.trimStart().startsWith(UNKNOWN)
      : UNKNOWN_STATEMENT.test(script?.text ?? "");
  if (script && isStatement && isFedBy(script, downloads)) return true;
  const isDownload = ({ name, call }: Value) =>
    (call !== undefined && fetches(call)) ||
    ((isAmong(name, "stdin STDIN") || call?.name === "readFileSync") &&
      stdin !== undefined &&
      isFedBy(stdin, downloads));
  return codeCalls.some(
    ({ name, owner, args: [code] }) =>
      !owner && isAmong(name, "exec eval") && code !== undefined && comesFrom(code, isDownload),
  );
}
