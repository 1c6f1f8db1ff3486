import * as v from "valibot";
import type { Actor } from "@/server/auth";
import { db } from "@/server/database";
import { hiddenNames } from "@/server/hidden-names";

export const namesSchema = v.object({ areHidden: v.boolean() });

type Names = v.InferOutput<typeof namesSchema>;

export async function readNames(): Promise<Names> {
  return { areHidden: await hiddenNames.read() };
}

export async function setNames(actor: Actor, names: Names): Promise<Names> {
  await db().$transaction((transaction) => hiddenNames.write(transaction, actor, names.areHidden));
  return names;
}
