import * as v from "valibot";
import { AUDIT_AREAS } from "@/core/audit-areas";
import { resolveRange } from "@/core/time-range";
import { contains, listEntries } from "@/features/analytics";
import type { AuditDetail } from "@/server/audit";
import { db, sql } from "@/server/database";
import type { List, Page } from "@/server/http";

export interface AuditRow {
  id: number;
  at: Date | string;
  /** Null, with `person` and `email`, for the server itself. */
  personId: number | null;
  person: string | null;
  email: string | null;
  /** The name of the token that was used, if not a browser. */
  token: string | null;
  action: string;
  detail: AuditDetail;
}

const querySchema = v.object({
  ...v.omit(v.object(listEntries), ["repo", "folder", "branch"]).entries,
  area: v.optional(v.picklist(AUDIT_AREAS)),
});

async function listAudit(query: v.InferOutput<typeof querySchema>, page: Page): Promise<List<AuditRow>> {
  const { fromMs, toMs } = resolveRange(query, Date.now());
  const searched = sql`concat_ws(' ', translate(action, '.-', '  '), action, people.name, email, tokens.name, detail)`;
  const entries = sql`
    FROM audit_entries entries LEFT JOIN people ON people.id = person_id LEFT JOIN tokens ON tokens.id = token_id
    WHERE at >= ${new Date(fromMs)} AND at < ${new Date(toMs)} AND starts_with(action, ${query.area ?? ""})
      AND (${query.person ?? null}::int IS NULL OR people.id = ${query.person ?? null}::int)
      AND ${contains(searched, query.q)} AND ${page.after ? sql`entries.id < ${Number(page.after)}` : sql`true`}`;
  const [{ total }] = await db().$queryRaw<[{ total: number }]>`SELECT count(*)::int AS total ${entries}`;
  const rows = await db().$queryRaw<AuditRow[]>`
    SELECT entries.id, at, people.id AS "personId", people.name AS person, email, tokens.name AS token, action, detail
    ${entries} ORDER BY entries.id DESC LIMIT ${page.limit} OFFSET ${page.offset}`;
  return { rows, total };
}

export const auditList = {
  name: "audit-log",
  columns: ["id", "at", "person", "email", "token", "action", "detail"] satisfies (keyof AuditRow)[],
  querySchema,
  load: listAudit,
  showsNames: true,
  cursorOf: ({ id }: AuditRow) => String(id),
};
