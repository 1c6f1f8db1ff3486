export { usageList } from "./list-usage";
export {
  listPrices,
  modelName,
  modelNameSql,
  priceKeySchema,
  priceSchema,
  removePrice,
  setPrice,
  type Spend,
} from "./prices";
export { sumSessionSpend } from "./session-spend";
