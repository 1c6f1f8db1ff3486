import { mkdirSync, symlinkSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { isExposed, isLoopback } from "@/core/origins";
import { messageOf } from "../errors";
import { addPersonalEntry, USER_SETTINGS } from "../install/personal-entry";
import { readPolicyFile, updatePolicyFile } from "../install/policy-file";
import { statOf } from "../machine/files";
import { findLogin, saveLogin } from "../machine/logins";
import { hasUnsavedNetworkSettings, saveNetworkSettings } from "../machine/network";
import { isOnPath, OWN_BUNDLE, ownCommand } from "../machine/own-command";
import { HOME } from "../machine/private-folder";
import { findProject, openProject } from "../project/project";
import { stopResidents } from "../resident/stop-resident";
import { Api } from "../sender/api";
import { approveInBrowser } from "./browser-login";
import { type Command, readArgs, UsageError } from "./command";
import { connectProject, readServerUrl } from "./connect";
import { explainMissingLogin } from "./missing-login";
import { confirm, keepStdoutForJson, print, printError, report } from "./terminal";

interface LoginOptions {
  token?: string;
  allowsHttp?: boolean;
  /** Put `hookline` on the PATH without asking. */
  links?: boolean;
}

export const login: Command = {
  usage: "[URL] [--token T] [--link] [--allow-http] [--json]",
  summary: "Connect this machine to a server, by approval in the browser or with a token.",
  async run(args) {
    const { values, positionals } = readArgs(
      args,
      {
        token: { type: "string" },
        link: { type: "boolean" },
        "allow-http": { type: "boolean" },
        json: { type: "boolean" },
      },
      1,
    );
    keepStdoutForJson(values.json);
    const project = findProject(process.cwd());
    const origin = positionals[0] === undefined ? project?.origin : readServerUrl(positionals[0]);
    if (!origin) throw new UsageError("No policy here names a server, so give its address.");
    const token = values.token?.trim();
    if (token !== undefined && !/^[!-~]+$/.test(token))
      throw new UsageError("--token is empty or is not a token.");
    if (token !== undefined && positionals[0] === undefined) await confirmDestination(origin);

    const result = await logIn(origin, { token, allowsHttp: values["allow-http"], links: values.link });
    if (project) {
      if (!project.origin) nameServer(project.root, origin);
      else if (!findLogin(project.origin)) printError(explainMissingLogin(project.origin));
      await connectProject(openProject(project.root));
    }
    report(values.json, { server: origin, ...result });
  },
};

/** Whoever can commit to a repository chooses the server that its policy names. */
async function confirmDestination(origin: string): Promise<void> {
  if (isLoopback(origin) || findLogin(origin, "")) return;
  if (await confirm(`This repository's policy names ${origin}. Send your token there?`)) return;
  throw new Error(
    `The token was not sent. This repository's policy names ${origin}. If the token is from there, run: ${ownCommand()} login ${origin} --token TOKEN`,
  );
}

export async function logIn(origin: string, options: LoginOptions) {
  if (isExposed(origin) && !options.allowsHttp) {
    throw new Error(
      `${origin} is plain HTTP, so others on the network could read your token. Use HTTPS, or add --allow-http.`,
    );
  }
  const token = options.token ?? (await approveInBrowser(origin));
  const { email } = await new Api({ origin, token }).identify();
  saveLogin({ origin, token, email });
  if (hasUnsavedNetworkSettings()) {
    saveNetworkSettings();
    await stopResidents();
  }
  print(`Logged in to ${origin}${email ? ` as ${email}` : ""}.`);

  try {
    addPersonalEntry();
    print(
      `Added an entry to ${USER_SETTINGS}, so that launches in a subfolder are covered too. Logging out removes it.`,
    );
  } catch (error) {
    printError(
      `${messageOf(error)} Launches in a subfolder are not covered until you mend that and log in again.`,
    );
    return { email, coversSubfolders: false };
  }
  await offerCommand(options.links);
  return { email, coversSubfolders: true };
}

function nameServer(root: string, server: string): void {
  const { policy, problems = [], path } = readPolicyFile(root) ?? {};
  if (!policy || problems.length > 0)
    return printError(`Mend ${path}, then run: ${ownCommand()} init --server ${server}`);
  updatePolicyFile(root, { ...policy, server });
  print(`The policy now names ${server}. Commit ${path} so that your team reports there too.`);
}

async function offerCommand(isAgreed: boolean | undefined): Promise<void> {
  const link = join(HOME, ".local", "bin", "hookline");
  const folders = process.env.PATH?.split(delimiter) ?? [];
  const isPresent = statOf(link) || (!isAgreed && isOnPath());
  if (isPresent || process.platform === "win32") return;
  if (!isAgreed && !(await confirm(`Add the hookline command as ${link}?`))) return;
  mkdirSync(dirname(link), { recursive: true });
  symlinkSync(OWN_BUNDLE, link);
  print(
    folders.includes(dirname(link)) ? `Added ${link}.` : `Added ${link}. Put ${dirname(link)} on your PATH.`,
  );
}
