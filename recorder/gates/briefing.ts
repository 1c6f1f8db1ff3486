import * as v from "valibot";
import { digest } from "@/core/claude-code";
import { attempt } from "../errors";
import { ageOf, listFolder, readJson, remove, statOf, writePrivate } from "../machine/files";
import { findLogin } from "../machine/logins";
import { privatePath } from "../machine/private-folder";
import { identifyRepo } from "../project/identity";
import { openProject, type Project } from "../project/project";
import { Api, briefingSchema } from "../sender/api";

const FRESH_MS = 10 * 60_000;
const FETCH_TIMEOUT_MS = 5000;

const keyOf = ({ root, checkout }: Project) => identifyRepo(root, checkout).key;
const copyOf = (project: Project) => privatePath("briefings", digest(project.origin ?? "", keyOf(project)));

function isWanted({ policy }: Project): boolean {
  return !!(policy?.summary || policy?.suggestions || policy?.gates?.some(({ brief }) => brief));
}

/** The last that was fetched. A hook never waits for the network. */
export function readBriefing(project: Project) {
  return readJson(copyOf(project), briefingSchema);
}

/** Leaves word for the resident process, unless the copy is fresh. */
export function requestBriefing(project: Project): void {
  if (!isWanted(project) || !findLogin(project.origin)) return;
  const copy = copyOf(project);
  if (statOf(copy) && ageOf(copy) < FRESH_MS) return;
  attempt(() =>
    writePrivate(privatePath("briefings-due", digest(project.root)), JSON.stringify(project.root)),
  );
}

/** It never throws: the old copy stays, and the next session asks again. */
export async function fetchBriefing(project: Project): Promise<void> {
  const login = findLogin(project.origin);
  if (!login || !isWanted(project)) return;
  await new Api(login, AbortSignal.timeout(FETCH_TIMEOUT_MS))
    .getBriefing(keyOf(project))
    .then((briefing) => writePrivate(copyOf(project), JSON.stringify(briefing)))
    .catch(() => {});
}

export function fetchRequestedBriefings(): void {
  for (const name of listFolder(privatePath("briefings-due"))) {
    if (name.endsWith(".tmp")) continue;
    const path = privatePath("briefings-due", name);
    const root = readJson(path, v.string());
    remove(path);
    if (root) void fetchBriefing(openProject(root));
  }
}
