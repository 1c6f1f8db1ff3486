import * as v from "valibot";
import { dropMonthsBefore, readHorizon } from "@/features/history";
import { audit } from "@/server/audit";
import type { Actor } from "@/server/auth";
import { db } from "@/server/database";
import type { Job } from "@/server/jobs/job";
import { teamSetting } from "@/server/team-setting";
import { MAX_RETENTION_MONTHS, retentionCutoff } from "@/core/privacy-limits";

const EXPECTED = `Expected a whole number from 1 to ${MAX_RETENTION_MONTHS}, or null to keep everything`;

const monthsSchema = v.nullable(
  v.pipe(
    v.number(EXPECTED),
    v.integer(EXPECTED),
    v.minValue(1, EXPECTED),
    v.maxValue(MAX_RETENTION_MONTHS, EXPECTED),
  ),
);

export const retentionSchema = v.object({ months: monthsSchema });

const retentionMonths = teamSetting("retention", monthsSchema, null, (months) => ({
  months: months ?? "no limit",
}));

export interface Retention {
  /** Null until someone sets it, and then nothing is deleted. */
  months: number | null;
  /** Events before this were deleted, and only their totals remain. */
  totalsOnlyBefore: string | null;
}

export async function readRetention(): Promise<Retention> {
  return {
    months: await retentionMonths.read(),
    totalsOnlyBefore: (await readHorizon())?.toISOString() ?? null,
  };
}

export async function setRetention(actor: Actor, months: number | null): Promise<Retention> {
  await db().$transaction((transaction) => retentionMonths.write(transaction, actor, months));
  await dropExpiredMonths();
  return readRetention();
}

async function dropExpiredMonths(): Promise<void> {
  const months = await retentionMonths.read();
  if (months === null) return;
  // A replica whose clock has jumped ahead must not delete what is still due to be kept.
  const [{ now }] = await db().$queryRaw<[{ now: Date }]>`SELECT least(now(), ${new Date()}) AS now`;
  const dropped = await dropMonthsBefore(retentionCutoff(months, now));
  if (dropped.length > 0) await audit(db(), null, "deletion.retention", { months: dropped });
}

export const retentionJob: Job = {
  name: "retention",
  intervalMs: 3600_000,
  hasWork: async () => (await retentionMonths.read()) !== null,
  run: dropExpiredMonths,
};
