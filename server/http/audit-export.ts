import { audit } from "../audit";
import type { Actor } from "../auth/actor";
import { db } from "../database";

/** Any other parameter is logged by name alone: a search may well be for a leaked secret. */
const PLAIN = new Set(["from", "to", "days", "repo", "person", "rule", "scope", "area", "limit", "offset"]);
const UNINTERESTING = new Set(["format", "tz", "sort"]);

export function auditExport(actor: Actor, kind: "csv" | "policy", url: URL): Promise<void> {
  const filters = [...url.searchParams]
    .filter(([name, value]) => value && !UNINTERESTING.has(name))
    .slice(0, 20)
    .map(([name, value]) => (PLAIN.has(name) ? `${name}=${value}` : name).slice(0, 100));
  return audit(db(), actor, `export.${kind}`, {
    path: url.pathname.replace("/api/v1", ""),
    filters: filters.length > 0 ? filters : undefined,
  });
}
