import { createHash } from "node:crypto";
import type { HookEvent } from "@/core/events/schema";
import { type Sql, sql, toJson } from "@/server/database";

/** The contexts of one batch's events, as rows of `contexts`. */
export class Contexts {
  private readonly rows: object[] = [];
  private readonly ids = new Map<string, string>();

  idOf({ agent, agentVersion, permissionMode, model, policyHash }: HookEvent): string {
    const key = `${agent}\0${agentVersion ?? "\x01"}\0${permissionMode ?? "\x01"}\0${model ?? "\x01"}\0${policyHash}`;
    let id = this.ids.get(key);
    if (id === undefined) {
      id = createHash("sha256").update(key).digest().readBigInt64BE().toString();
      this.ids.set(key, id);
      this.rows.push({
        id,
        agent,
        agent_version: agentVersion,
        permission_mode: permissionMode,
        model,
        policy_hash: policyHash,
      });
    }
    return id;
  }

  /** A statement that stores those that are new. */
  insertion(): Sql {
    return sql`INSERT INTO contexts SELECT * FROM json_populate_recordset(NULL::contexts, ${toJson(this.rows)}::json)
      ORDER BY id ON CONFLICT DO NOTHING`;
  }
}
