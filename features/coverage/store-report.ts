import * as v from "valibot";
import { machineReportSchema } from "@/core/machine-report";
import { redact } from "@/core/redaction";
import type { Actor } from "@/server/auth";
import { db, toJson } from "@/server/database";

/** Most batches have no report. One that cannot be read is left out, so that it never holds up its events. */
export async function storeReport({ token }: Actor, input: unknown): Promise<void> {
  const { success, output } = v.safeParse(machineReportSchema, input, { abortEarly: true });
  if (!success || !token) return;
  const checkouts = output.checkouts.map((checkout) => ({
    ...checkout,
    repo: redact(checkout.repo),
    problems: checkout.problems.map((problem) => redact(problem)),
  }));
  await db().$executeRaw`
    INSERT INTO machine_reports VALUES (${token.id}, ${new Date()}, ${toJson({ ...output, checkouts })}::jsonb)
    ON CONFLICT (token_id) DO UPDATE SET reported_at = excluded.reported_at, report = excluded.report`;
}
