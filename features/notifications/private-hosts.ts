import * as v from "valibot";
import { teamSetting } from "@/server/team-setting";

const hostOf = (text: string) => URL.parse(`http://${text}`)?.host ?? "";

const hostSchema = v.pipe(
  v.string(),
  v.maxLength(260),
  v.check(
    (text) => !/[\s/\\?#@*]/.test(text) && hostOf(text) !== "",
    "Expected a host such as chat.internal or 10.0.0.5:8065, with no scheme or path",
  ),
  // A URL leaves out its scheme's own port.
  v.transform((text) => hostOf(text).replace(/:443$/, "")),
);

export const privateHostsSchema = v.object({ hosts: v.pipe(v.array(hostSchema), v.maxLength(50)) });

/** The hosts that webhooks may reach though they are on a private network. */
export const privateHosts = teamSetting("private-hosts", privateHostsSchema, { hosts: [] }, (value) => value);
