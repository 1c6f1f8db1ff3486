import * as v from "valibot";
import { TOKEN_KINDS, type TokenKind } from "@/core/events/schema";
import { modelName, type PriceRow, SPELLING } from "@/core/prices";
import { isDayOrInstant } from "@/core/time-range";
import { audit } from "@/server/audit";
import type { Actor } from "@/server/auth";
import { db, type Sql, sql } from "@/server/database";
import { Refusal } from "@/server/errors";

export { modelName, type PriceRow };

export const modelNameSql = (column: string): string =>
  `coalesce(nullif(regexp_replace(${column}, '${SPELLING}', '', 'g'), ''), 'unknown')`;

export const priceKeySchema = v.object({
  model: v.pipe(v.string(), v.trim(), v.nonEmpty("Name a model"), v.maxLength(200), v.transform(modelName)),
  fromDay: v.pipe(
    v.string(),
    v.isoDate("Expected a day such as 2027-01-25"),
    v.check(isDayOrInstant, "There is no such day"),
  ),
});

export const priceSchema = v.object({
  ...priceKeySchema.entries,
  ...v.entriesFromList(TOKEN_KINDS, v.pipe(v.number(), v.minValue(0), v.maxValue(1e6))),
});

export async function listPrices(): Promise<PriceRow[]> {
  const prices = await db().price.findMany({ orderBy: [{ model: "asc" }, { fromDay: "desc" }] });
  return prices.map((price) => ({ ...price, fromDay: price.fromDay.toISOString().slice(0, 10) }));
}

export function setPrice(actor: Actor, price: PriceRow): Promise<void> {
  const data = { ...price, fromDay: new Date(price.fromDay) };
  return db().$transaction(async (transaction) => {
    await transaction.price.upsert({
      where: { model_fromDay: { model: data.model, fromDay: data.fromDay } },
      create: data,
      update: data,
    });
    await audit(transaction, actor, "settings.price-set", price);
  });
}

export function removePrice(
  actor: Actor,
  { model, fromDay }: v.InferOutput<typeof priceKeySchema>,
): Promise<void> {
  return db().$transaction(async (transaction) => {
    const { count } = await transaction.price.deleteMany({ where: { model, fromDay: new Date(fromDay) } });
    if (count === 0) throw new Refusal(404, "There is no such price.");
    await audit(transaction, actor, "settings.price-removed", { model, fromDay });
  });
}

/** Tokens of one kind and model, within a period in which no price changed. */
export interface TokenSum {
  model: string;
  period: number;
  kind: TokenKind;
  tokens: number;
}

export interface Spend extends Record<TokenKind, number> {
  /** The cost of the tokens that have a price. Null where none has. */
  costUsd: number | null;
  /** Tokens of models with no price at the time. Their cost is unknown, and is not in `costUsd`. */
  unpricedTokens: number;
}

export async function loadPricing() {
  const prices = await listPrices();
  const days = [...new Set(prices.map(({ fromDay }) => fromDay))].sort();
  const priceOf = ({ model, period }: TokenSum) => {
    const name = modelName(model);
    return prices.find((price) => price.model === name && price.fromDay <= (days[period - 1] ?? ""));
  };
  return {
    periodOf: (time: Sql) => sql`width_bucket(${time}, ${days.map((day) => new Date(day))}::timestamptz[])`,
    add(this: void, sums: TokenSum[]): Spend {
      const spend: Spend = {
        input: 0,
        output: 0,
        cacheWrite5m: 0,
        cacheWrite1h: 0,
        cacheRead: 0,
        costUsd: null,
        unpricedTokens: 0,
      };
      // Whole numbers, whose sum does not depend on the order in which a database gives the rows.
      let nanoUsd: number | null = null;
      for (const sum of sums) {
        const price = priceOf(sum);
        spend[sum.kind] += sum.tokens;
        if (price) nanoUsd = (nanoUsd ?? 0) + Math.round(sum.tokens * price[sum.kind] * 1000);
        else spend.unpricedTokens += sum.tokens;
      }
      return { ...spend, costUsd: nanoUsd && Math.round(nanoUsd / 1000) / 1e6 };
    },
  };
}
