import * as v from "valibot";
import { text } from "./fields";

const MAX_REPLACEMENTS = 20;

/** No character here means anything to the shell, so a replacement cannot add a command or change how a line parses. */
const words = v.pipe(
  text,
  v.regex(/^[\w@%+=:,./ -]*$/, "must be plain words: letters, digits, spaces and _ @ % + = : , . / -"),
);

export const rewriteSchema = v.pipe(
  v.record(
    v.pipe(
      words,
      v.check((from) => from.trim() !== "", "must not be empty"),
    ),
    words,
    "must be an object",
  ),
  v.minEntries(1, "must not be empty"),
  // A record takes a list too, with its places as the keys.
  v.check((record) => !("0" in record), 'must be an object such as { "--force": "--force-with-lease" }'),
  v.maxEntries(MAX_REPLACEMENTS, `must have at most ${MAX_REPLACEMENTS} entries`),
);
