import * as v from "valibot";
import { db } from "@/server/database";

export const dismissalSchema = v.object({
  key: v.pipe(v.string(), v.regex(/^[0-9a-f]{32}$/, "Expected a suggestion's key")),
  isDismissed: v.boolean(),
});

/** A dismissal holds for the whole team. */
export async function setDismissal(personId: number, dismissal: v.InferOutput<typeof dismissalSchema>) {
  const { key, isDismissed } = dismissal;
  if (isDismissed) await db().dismissal.createMany({ data: { key, personId }, skipDuplicates: true });
  else await db().dismissal.deleteMany({ where: { key } });
  return dismissal;
}

export async function listDismissedKeys(): Promise<Set<string>> {
  return new Set((await db().dismissal.findMany({ select: { key: true } })).map(({ key }) => key));
}
