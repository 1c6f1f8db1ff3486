import { UNKNOWN } from "../shell";

/** Comments, strings and quoted names. An unclosed one runs to the end, so that one pass is enough. */
const NOT_KEYWORDS =
  /--.*|^[ \t]{0,40}#.*|\/\*[^]*?(?:\*\/|$(?![^]))|'(?:''|(?<=\w)\\'(?=\w)|[^'])*'?|"[^"]*"?|`[^`]*`?/gm;

/** Where a statement can start: also in a `DO` block, a branch or a `WITH`. */
const START = String.raw`(?:^|\b(?:begin|then|else|loop|do|analyze)\s|\)\s?|\bas ?\(\s?|\$\$\s?)`;

const DROPS = new RegExp(
  String.raw`${START}(?:drop (?:database|schema|table|keyspace|owned|foreign table)\b|truncate [^-(\s])`,
);
const CHANGES_ROWS = new RegExp(String.raw`${START}(?:delete (?:\S+ )?from |update (?:\S+ ){1,8}?set )`, "g");

/** `DROP name` without `COLUMN` drops a column too. */
const DROPS_COLUMN =
  /\bdrop (?!(?:constraint|index|key|primary|foreign|check|default|not null|identity|expression|trigger)\b)\S/;

const EVERY_ROW = /^where (?:true|1|1 ?= ?1)(?:$| returning )/;

/** Whether a `WHERE` limits the statement itself, and not only a subquery in it. */
function hasOwnWhere(rest: string): boolean {
  let depth = 0;
  for (const { 0: token, index } of rest.matchAll(/[()]|\bwhere\b/g)) {
    if (token === "where" && depth === 0) return !EVERY_ROW.test(rest.slice(index));
    if (token !== "where") depth += token === "(" ? 1 : -1;
    if (depth < 0) return false;
  }
  // An unknown stretch at the end may be the clause.
  return depth === 0 && new RegExp(`\\S ${UNKNOWN}$`).test(rest);
}

const MAX_CHANGES = 16;

function isDestructiveStatement(statement: string): boolean {
  if (statement.startsWith("select ")) return false;
  if (DROPS.test(statement)) return true;
  if (/\balter table /.test(statement)) return DROPS_COLUMN.test(statement);
  // These name `UPDATE` and `DELETE` without running them.
  if (/^(?:explain (?!\(?analyze)|create |grant |revoke |merge )/.test(statement)) return false;
  return [...statement.matchAll(CHANGES_ROWS)]
    .slice(0, MAX_CHANGES)
    .some((match) => !hasOwnWhere(statement.slice(match.index + match[0].length)));
}

/** Whether SQL drops, truncates, or changes every row. Words in its strings and comments are data. */
export function isDestructiveSql(sql: string): boolean {
  // The string after `EXECUTE` is run.
  return sql
    .replace(/\bexecute (?:format\()?'([^']*)'/gi, "; $1 x;")
    .replace(NOT_KEYWORDS, (text) => (/^["'`]/.test(text) ? " x " : " "))
    .toLowerCase()
    .split(/;|^[ \t]{0,40}(?:go[ \t]*$|[\\.][a-z].*)/m)
    .some((statement) =>
      isDestructiveStatement(statement.replace(/\s+/g, " ").replaceAll(" . ", ".").trim()),
    );
}
