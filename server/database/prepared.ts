import { createHash } from "node:crypto";

/** How a statement that is worth preparing starts. */
export const PREPARED = "/* prepared */ ";

const names = new Map<string, string>();

/** The name under which each connection keeps a statement, and with it its plan. */
export function nameStatement({ sql }: { sql: string }): string {
  if (!sql.startsWith(PREPARED)) return "";
  const name = names.get(sql) ?? createHash("sha256").update(sql).digest("base64url");
  names.set(sql, name);
  return name;
}
