import * as v from "valibot";
import { teamSetting } from "../team-setting";

/** Anyone can get a verified address at these. It is a guard against a slip, not a full list. */
const PUBLIC_MAIL =
  /^(?:(?:gmail|googlemail|outlook|hotmail|live|msn|yahoo|ymail|aol|icloud|me|mac|protonmail|gmx|yandex|fastmail|mail|qq|163)\.(?:com|net|co\.uk|de|fr|ru)|proton\.me|pm\.me|web\.de|users\.noreply\.github\.com)$/;

const domain = v.pipe(
  v.string(),
  v.trim(),
  v.toLowerCase(),
  v.transform((text) => text.replace(/^@/, "")),
  v.maxLength(253),
  v.regex(/^[a-z\d-]+(?:\.[a-z\d-]+)+$/, ({ input }) => `"${input}" is not a domain such as example.com`),
  v.check(
    (text) => !PUBLIC_MAIL.test(text),
    ({ input }) => `Anyone can get an address at ${input}. Invite those people instead`,
  ),
);

export const allowedDomainsSchema = v.object({
  domains: v.pipe(v.array(domain), v.maxLength(50)),
  role: v.optional(v.picklist(["viewer", "member"]), "member"),
});

export type AllowedDomains = v.InferOutput<typeof allowedDomainsSchema>;

/** Whoever has a verified email at exactly one of these domains may join with no invitation. */
export const allowedDomains = teamSetting(
  "allowed-domains",
  allowedDomainsSchema,
  { domains: [], role: "member" },
  (value) => value,
);
