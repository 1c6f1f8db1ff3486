/** A made-up company's events: 300 people in three time zones, 50 repositories of very different sizes, a long tail of everything. */
import { createHash } from "node:crypto";
import { type Random, seededRandom } from "@/server/demo/random";
import { DAY_MS, listVersions, type SampleVersion } from "@/server/demo/sample-team";
import { type Stack, STACKS, WORDS } from "@/server/demo/stacks";
import { makeTemplates, type SessionTemplate, TASK_FILES } from "./templates";

export const PEOPLE = 300;
export const REPOS = 50;
export const DAYS = 90;

const TEMPLATES_OF_A_KIND = 60;
const BATCH_EVENTS = 1000;
const UTC_OFFSETS = [1, -8, 5.5];
const VERBS =
  "get set load save find parse build render apply check sync merge send list create remove".split(" ");
const PARTS = "service handler model view client store utils schema worker policy mapper queue".split(" ");
const TOPS = ["src", "app", "packages/api", "packages/web", "services", "lib"];

const capital = (word: string) => word.charAt(0).toUpperCase() + word.slice(1);

/** One of about a million names. */
const identifier = (random: Random) =>
  random.pick(VERBS) +
  capital(random.pick(WORDS)) +
  capital(random.pick(WORDS)) +
  capital(random.pick(PARTS)) +
  (random.chance(0.6) ? random.between(1, 20) : "");

function makeRepo(index: number) {
  const random = seededRandom(index);
  const folders = Array.from(
    { length: 20 + Math.round(200 / (1 + index / 4)) },
    () => `${random.favour(TOPS)}/${random.pick(WORDS)}/${random.pick(PARTS)}s`,
  );
  return {
    name: `${WORDS[index % WORDS.length]}-${PARTS[index % PARTS.length]}`,
    stack: index % STACKS.length,
    files: Array.from(
      { length: folders.length * 12 },
      () => `${random.pick(folders)}/${random.pick(VERBS)}-${random.pick(WORDS)}`,
    ),
    scripts: Array.from(
      { length: 30 },
      () => `${random.pick(VERBS)}-${random.pick(WORDS)}-${random.pick(PARTS)}`,
    ),
  };
}

export interface Batch {
  person: number;
  /** Each event as JSON. */
  events: string[];
}

/** The same arguments give the same events. */
export function makeTeam(nowMs: number) {
  const versions = listVersions(nowMs, STACKS[0] as Stack);
  const repos = Array.from({ length: REPOS }, (_, index) => makeRepo(index));
  const templates = new Map<string, SessionTemplate[]>();

  function templatesFor(stack: number, atMs: number): SessionTemplate[] {
    const version = versions.findLast(({ at }) => at <= atMs) ?? (versions[0] as SampleVersion);
    const daysAgo = Math.round((nowMs - version.at) / DAY_MS);
    const key = `${stack} ${daysAgo}`;
    if (!templates.has(key)) templates.set(key, makeTemplates(stack, version, daysAgo, TEMPLATES_OF_A_KIND));
    return templates.get(key) ?? [];
  }

  function makePerson(index: number, seed: number) {
    const traits = seededRandom(index);
    const own = [0, 1, 2].map(
      () => repos[Math.floor(REPOS ** (traits.between(0, 999) / 1000) * 1.02 - 1) % REPOS] ?? makeRepo(0),
    );
    const [pace, offsetHours] = [traits.around(1000) / 1163, traits.favour(UTC_OFFSETS)];
    const random = seededRandom(seed * 1000 + index);
    const newTask = () => {
      const repo = random.favour(own);
      return {
        repo,
        branch: random.chance(0.3)
          ? "main"
          : `${random.pick(["fix", "feat"])}/${random.pick(VERBS)}-${random.pick(WORDS)}-${random.between(100, 9999)}`,
        folder: random.chance(0.15) ? random.favour(TOPS) : "",
        files: Array.from({ length: TASK_FILES }, () => random.favour(repo.files)),
      };
    };
    let task = newTask();

    function playAt(startAt: number, events: string[]): void {
      if (random.chance(0.3)) task = newTask();
      const { repo, branch, folder, files } = task;
      const { events: played, lengthMs } = random.pick(templatesFor(repo.stack, startAt));
      if (startAt + lengthMs > nowMs) return;
      const hash = random.hex(8);
      const session = `${hash}-${random.hex(4)}-4${random.hex(3)}-a${random.hex(3)}-${random.hex(12)}`;
      const fixed: Record<string, string> = { zzr: repo.name, zzb: branch, zzp: folder, zzh: hash };
      for (const [place, file] of files.entries()) {
        fixed[`zzd${place}/zzf${place}`] = file;
        fixed[`zzd${place}`] = file.slice(0, file.lastIndexOf("/"));
      }
      const words: Record<number, { name: string; script: string }> = {};
      const ids = createHash("shake128", { outputLength: played.length * 16 })
        .update(session)
        .digest("hex");
      for (const [order, { afterMs, call, pieces }] of played.entries()) {
        let json = `{"id":"${ids.slice(order * 32, order * 32 + 32)}","at":${startAt + afterMs},"session":"${session}",`;
        for (let place = 0; place < pieces.length; place++) {
          const piece = pieces[place] ?? "";
          if (place % 2 === 0) json += piece;
          else
            json +=
              fixed[piece] ??
              (words[call] ??= { name: identifier(random), script: random.favour(repo.scripts) })[
                piece === "zzs" ? "script" : "name"
              ];
        }
        events.push(json);
      }
    }

    return (day: number, sessionsADay: number, events: string[]) => {
      const midnight = day * DAY_MS;
      const isWeekend = new Date(midnight).getUTCDay() % 6 === 0;
      const sessions = Math.floor(
        sessionsADay * pace * (isWeekend ? 0.2 : 1.32) + random.between(0, 999) / 1000,
      );
      const starts = Array.from(
        { length: sessions },
        () => midnight + (8 - offsetHours) * 3600_000 + random.between(0, 11 * 3600_000),
      );
      for (const startAt of starts.sort((a, b) => a - b)) playAt(startAt, events);
    };
  }

  /**
   * About `total` events over the last `days`, oldest first, as each person's recorder would send them after a few
   * days offline.
   */
  function* listBatches(seed: number, total: number, days = DAYS): Generator<Batch> {
    const people = Array.from({ length: PEOPLE }, (_, index) => makePerson(index, seed));
    const sample = [0.1, 0.3, 0.5, 0.7, 0.9].flatMap((share) =>
      STACKS.flatMap((_, stack) => templatesFor(stack, nowMs - share * days * DAY_MS)),
    );
    const sessionsADay =
      total / days / PEOPLE / (sample.reduce((sum, { events }) => sum + events.length, 0) / sample.length);
    const waiting = people.map((): string[] => []);
    const today = Math.floor(nowMs / DAY_MS);
    for (let day = today - days; day <= today; day++) {
      for (const [person, play] of people.entries()) {
        const events = waiting[person] ?? [];
        play(day, sessionsADay, events);
        const isDue = day === today || (day + person) % 7 === 0;
        while (events.length >= (isDue ? 1 : BATCH_EVENTS))
          yield { person, events: events.splice(0, BATCH_EVENTS) };
      }
    }
  }

  return { versions, repoNames: repos.map(({ name }) => name), listBatches };
}
