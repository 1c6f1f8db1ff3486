import * as v from "valibot";
import { audit, type AuditDetail } from "./audit";
import type { Actor } from "./auth/actor";
import { db, type Transaction } from "./database";

interface TeamSetting<Value> {
  /** Asks the database each time, so that every replica sees a change at once. */
  read(client?: Transaction): Promise<Value>;
  /** Stores the value and adds `settings.changed` to the audit log. Call it inside a transaction. */
  write(transaction: Transaction, actor: Actor | null, value: Value): Promise<void>;
}

/**
 * A team-wide setting, kept as JSON. A stored value is parsed by `schema` again, so the schema must accept its
 * own output. The audit log names the key, and of the value only what `describe` returns.
 */
export function teamSetting<Value>(
  key: string,
  schema: v.GenericSchema<unknown, Value>,
  defaultValue: NoInfer<Value>,
  describe: (value: Value) => AuditDetail = () => ({}),
): TeamSetting<Value> {
  return {
    async read(client = db()) {
      const stored = await client.teamSetting.findUnique({ where: { key } });
      return stored ? v.parse(schema, stored.value) : defaultValue;
    },
    async write(transaction, actor, value) {
      // SQL, because Prisma takes a JSON null for a missing value.
      await transaction.$executeRaw`
        INSERT INTO team_settings (key, value) VALUES (${key}, ${JSON.stringify(value)}::jsonb)
        ON CONFLICT (key) DO UPDATE SET value = excluded.value`;
      await audit(transaction, actor, "settings.changed", { setting: key, ...describe(value) });
    },
  };
}
