import * as v from "valibot";
import { listRepos } from "@/features/repos";
import { db } from "@/server/database";
import { idText, type List, type Page, pagingSchema, slice } from "@/server/http";
import { loadMachines, type Machine } from "./load-machines";
import { STATUSES } from "./statuses";
import { summarise, type Summary } from "./summarise";

/** A machine has the first three of these, a person the first two, and a repository the last two. */
interface Subject {
  personId?: number | null;
  person?: string;
  machine?: string;
  repoId?: number;
  repo?: string;
}

export interface CoverageRow extends Subject, Summary {
  /** Its place in the list, from 1. */
  place: number;
}

const querySchema = v.object({
  ...pagingSchema.entries,
  by: v.optional(v.picklist(["person", "machine", "repo"]), "person"),
  repo: v.optional(idText),
  person: v.optional(idText),
  status: v.optional(v.picklist(STATUSES)),
});

type Query = v.InferOutput<typeof querySchema>;

function inRepo(machines: Machine[], repoId: number): Machine[] {
  return machines
    .map((machine) => ({ ...machine, checkouts: machine.checkouts.filter(({ repo }) => repo.id === repoId) }))
    .filter(({ checkouts }) => checkouts.length > 0);
}

async function listSubjects({ by, repo, person }: Query): Promise<[Subject, Machine[]][]> {
  const repos = await listRepos();
  const people = await db().person.findMany({
    where: { id: person, removedAt: null },
    select: { id: true, name: true, role: true, isPerson: true },
  });
  const names = new Map(people.map(({ id, name }) => [id, name]));
  const all = (await loadMachines(repos)).filter(({ personId }) => names.has(personId));
  const machines = repo === undefined ? all : inRepo(all, repo);

  if (by === "machine")
    return machines.map((each) => [
      { personId: each.personId, person: names.get(each.personId), machine: each.name },
      [each],
    ]);
  if (by === "repo")
    return repos
      .filter(({ id }) => id === (repo ?? id))
      .map(({ id, label }): [Subject, Machine[]] => [{ repoId: id, repo: label }, inRepo(machines, id)])
      .filter(([, own]) => own.length > 0 || person === undefined);
  // A CI agent has a row of people, but is only a machine.
  return people
    .filter(({ isPerson }) => isPerson)
    .flatMap(({ id, name, role }): [Subject, Machine[]][] => {
      const own = machines.filter(({ personId }) => personId === id);
      // A viewer cannot record, so is not missing a machine.
      const isExpected = role !== "viewer" && repo === undefined;
      return own.length > 0 || isExpected ? [[{ personId: id, person: name }, own]] : [];
    });
}

async function listCoverage(query: Query, page: Page): Promise<List<CoverageRow>> {
  const rows = (await listSubjects(query))
    .map(([subject, machines]) => ({ ...subject, ...summarise(machines, Date.now()) }))
    .filter(({ status }) => status === (query.status ?? status))
    // Never by name, whose order would give away a hidden one.
    .sort(
      (a, b) =>
        STATUSES.indexOf(a.status) - STATUSES.indexOf(b.status) ||
        Number(!!b.dropped) - Number(!!a.dropped) ||
        (b.lastAt ?? "").localeCompare(a.lastAt ?? "") ||
        (a.personId ?? 0) - (b.personId ?? 0),
    );
  return slice(
    rows.map((row, index) => ({ place: index + 1, ...row })),
    page,
  );
}

export const coverageList = {
  name: "coverage",
  columns: [
    "person",
    "machine",
    "repo",
    "status",
    "machines",
    "pausedMachines",
    "repos",
    "lastAt",
    "recorderVersion",
    "recorderBuild",
    "policyVersion",
    "policyState",
    "policyRepo",
    "backlog",
    "dropped",
    "latencyMedianMs",
    "latencyP95Ms",
    "reportedAt",
    "problems",
  ] satisfies (keyof CoverageRow)[],
  querySchema,
  load: listCoverage,
};
