import { messageOf } from "../errors";
import { removeUnusedPersonalEntry, USER_SETTINGS } from "../install/personal-entry";
import { forgetLogin, savedLogins } from "../machine/logins";
import { Api, hasStatus } from "../sender/api";
import { type Command, readArgs } from "./command";
import { readServerUrl } from "./connect";
import { print, printError } from "./terminal";

const REVOKE_TIMEOUT_MS = 5000;

export const logout: Command = {
  usage: "[URL]",
  summary: "Disconnect this machine from one server, or from all. Rules still apply.",
  async run(args) {
    const [url] = readArgs(args, {}, 1).positionals;
    const origin = url === undefined ? undefined : readServerUrl(url);
    const logins = savedLogins().filter((login) => origin === undefined || login.origin === origin);
    if (logins.length === 0) print(`This machine is not logged in${origin ? ` to ${origin}` : ""}.`);

    for (const login of logins) {
      forgetLogin(login);
      await new Api(login, AbortSignal.timeout(REVOKE_TIMEOUT_MS)).revokeToken().catch((error) => {
        if (!hasStatus(error, 401))
          printError(`${messageOf(error)} The token is forgotten here, but not revoked.`);
      });
      print(`Logged out of ${login.origin}.`);
    }
    if (removeUnusedPersonalEntry()) print(`Removed Hookline's entry from ${USER_SETTINGS}.`);
  },
};
