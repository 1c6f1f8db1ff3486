import type { TokenKind } from "./events/schema";

/** US dollars for a million tokens of each kind, from a UTC day until the model's next row. */
export type PriceRow = { model: string; fromDay: string } & Record<TokenKind, number>;

/** What a model's spellings add to its name: a cloud's prefix and version, a date, a context size. */
export const SPELLING = String.raw`^.*anthropic\.|([-@]20\d{6})?(-v\d+(:\d+)?)?(\[\w+\])?$`;

export const modelName = (id: string): string => id.replace(new RegExp(SPELLING, "g"), "");
