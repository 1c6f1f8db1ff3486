import { db, prepared } from "@/server/database";

export async function advancePulse(): Promise<void> {
  await db().$executeRaw(prepared`SELECT nextval('pulse')`);
}

/** A number that changes whenever any server has committed new events. */
export async function readPulse(): Promise<{ pulse: number }> {
  const [row] = await db().$queryRaw<
    [{ pulse: number }]
  >`SELECT (last_value + is_called::int)::float8 AS pulse FROM pulse`;
  return row;
}
