import * as v from "valibot";
import { Refusal } from "./errors";
import { teamSetting } from "./team-setting";

export const hiddenNames = teamSetting("hide-names", v.boolean(), false, (isOn) => ({ isOn }));

export const HIDDEN_PERSON = "Someone";

/** In any object with a `person` or a `personId`, what stands in for each field that tells who that is. */
const STAND_INS = { person: HIDDEN_PERSON, personId: null, email: null, machine: "A machine", tokenId: null };

type Row = Record<string, unknown>;

const isRow = (value: unknown): value is Row => typeof value === "object" && value !== null;

function findRowsOfOthers(value: unknown, viewerId: number | undefined, found: Row[] = []): Row[] {
  if (!isRow(value)) return found;
  const isPersonal = typeof value.person === "string" || typeof value.personId === "number";
  if (isPersonal && (viewerId === undefined || value.personId !== viewerId)) found.push(value);
  for (const field of Object.values(value)) findRowsOfOthers(field, viewerId, found);
  return found;
}

/**
 * If the team hides names, takes everyone but the viewer out of an answer, in place. Every route's answer passes
 * through here, so a new list is covered as long as it names its fields as `STAND_INS` does, and is not sorted by them.
 */
export async function hideNames<Answer>(answer: Answer, viewerId?: number): Promise<Answer> {
  const rows = findRowsOfOthers(answer, viewerId);
  if (rows.length === 0 || !(await hiddenNames.read())) return answer;
  for (const row of rows)
    for (const [field, standIn] of Object.entries(STAND_INS)) if (field in row) row[field] = standIn;
  return answer;
}

/** The `person` filter of a parsed query. */
export function personFilterOf(query: unknown): number | undefined {
  return isRow(query) && typeof query.person === "number" ? query.person : undefined;
}

export async function checkPersonFilter(query: unknown, viewerId: number | undefined): Promise<void> {
  const person = personFilterOf(query);
  if (person !== undefined && person !== viewerId && (await hiddenNames.read()))
    throw new Refusal(
      403,
      "This team hides names, so you can filter only by yourself. Remove the person filter.",
    );
}
