import { MarkSet } from "@/features/analytics";
import { modelName } from "@/features/usage";
import type { EventColumns, PlacedEvent } from "./event-row";
import { folderOf } from "./scopes";

const HOUR_MS = 3600_000;

/** The hours that one batch's events fall in, as rows of `session_hours`. */
export class SessionHours {
  readonly rows: { hour: Date; session_id: number; marks: MarkSet }[] = [];
  private readonly byKey = new Map<string, { marks: MarkSet; scope?: number; context?: string }>();

  constructor(private readonly personId: number) {}

  add(event: PlacedEvent, row: EventColumns): void {
    const hourMs = event.at - (event.at % HOUR_MS);
    const key = `${row.session_id} ${hourMs}`;
    let hour = this.byKey.get(key);
    if (!hour) {
      this.byKey.set(key, (hour = { marks: new MarkSet() }));
      this.rows.push({ hour: new Date(hourMs), session_id: row.session_id, marks: hour.marks });
      hour.marks.add("session", event.session);
      hour.marks.add("person", String(this.personId));
    }
    const { marks } = hour;
    if (hour.scope !== row.scope_id) {
      hour.scope = row.scope_id;
      marks.add("repo", String(event.repoId));
      marks.add("folder", folderOf(event));
      marks.add("branch", event.branch ?? "");
    }
    if (hour.context !== row.context_id) {
      hour.context = row.context_id;
      marks.add("model", modelName(event.model ?? "") || "unknown");
    }
    marks.add("kind", row.kind);
    marks.add("status", row.status);
    marks.add("tool", row.tool);
    marks.add("detail", row.detail);
    marks.add("allow", row.allow_entry);
    marks.add("stage", row.stages?.[0]);
    marks.add("text", row.target);
    marks.add("text", row.tool);
    marks.add("text", row.detail);
    for (const family of row.families ?? []) marks.add("family", family);
    for (const family of row.failed_families ?? []) marks.add("failed", family);
    for (const path of row.edited_paths ?? []) marks.add("edited", path);
    for (const id of row.builtins ?? []) marks.add("builtin", id);
    for (const id of row.rules ?? []) marks.add("rule", id);
  }
}
