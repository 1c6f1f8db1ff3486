import { messageOf } from "../errors";
import { removeUnusedPersonalEntry, USER_SETTINGS } from "../install/personal-entry";
import { forgetLogin, type Login, savedLogins } from "../machine/logins";
import { forgetNetworkSettings } from "../machine/network";
import { Api, hasStatus } from "../sender/api";
import { type Command, readArgs } from "./command";
import { readServerUrl } from "./connect";
import { keepStdoutForJson, print, printError, report } from "./terminal";

const REVOKE_TIMEOUT_MS = 5000;

export const logout: Command = {
  usage: "[URL] [--json]",
  summary: "Disconnect this machine from one server, or from all. Rules still apply.",
  async run(args) {
    const { values, positionals } = readArgs(args, { json: { type: "boolean" } }, 1);
    keepStdoutForJson(values.json);
    const [url] = positionals;
    const origin = url === undefined ? undefined : readServerUrl(url);
    const logins = savedLogins().filter((login) => origin === undefined || login.origin === origin);
    if (logins.length === 0) print(`This machine is not logged in${origin ? ` to ${origin}` : ""}.`);

    const servers = [];
    for (const login of logins) {
      forgetLogin(login);
      servers.push({ server: login.origin, revoked: await revoke(login) });
      print(`Logged out of ${login.origin}.`);
    }
    if (savedLogins().length === 0) forgetNetworkSettings();
    if (removeUnusedPersonalEntry()) print(`Removed Hookline's entry from ${USER_SETTINGS}.`);
    report(values.json, { servers });
  },
};

async function revoke(login: Login): Promise<boolean> {
  try {
    await new Api(login, AbortSignal.timeout(REVOKE_TIMEOUT_MS)).revokeToken();
    return true;
  } catch (error) {
    if (hasStatus(error, 401)) return true;
    printError(`${messageOf(error)} The token is forgotten here, but not revoked.`);
    return false;
  }
}
