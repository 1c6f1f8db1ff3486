// @ts-check
import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { importTypeScript } from "../bundle.mjs";
import { drain, send, tokenOf, toRequest } from "./send.mjs";
import { startServer } from "./start.mjs";
import { openStore } from "./store.mjs";

/** @type {typeof import("../data/team")} */
const { makeTeam, PEOPLE } = await importTypeScript("data/team.ts");

/** @typedef {Awaited<ReturnType<typeof openDataSet>>} DataSet */

/** Written directly, since the API would take a password hash for each person and date every version today.
 * @param {import("pg").Client} client @param {ReturnType<typeof makeTeam>} team */
async function addTeam(client, { repoNames, versions }) {
  const hashes = Array.from({ length: PEOPLE }, (_, person) =>
    createHash("sha256").update(tokenOf(person)).digest("hex"),
  );
  await client.query(
    `WITH added AS (
      INSERT INTO people (email, name, role, password_hash)
      SELECT 'sample' || n || '@example.com', 'Sample ' || n, 'member', '' FROM generate_series(1, ${PEOPLE}) n RETURNING id
    )
    INSERT INTO tokens (hash, kind, name, person_id)
    SELECT ($1::text[])[row_number() OVER (ORDER BY id)], 'machine', 'laptop-' || id, id FROM added`,
    [hashes],
  );
  await client.query(
    "INSERT INTO repos (key, name) SELECT 'git.example.com/sample/' || name, name FROM unnest($1::text[]) name",
    [repoNames],
  );
  for (const [index, { hash, policy, at, summary, reason }] of versions.entries()) {
    await client.query(
      `WITH added AS (
        INSERT INTO policies (repo_id, hash, body, person_id, created_at) SELECT id, $1, $2, 1, $3 FROM repos RETURNING repo_id
      )
      INSERT INTO policy_versions (repo_id, version, hash, summary, reason, author_id, created_at)
      SELECT repo_id, $4, $1, $5, $6, 1, $3 FROM added`,
      [hash, JSON.stringify(policy), new Date(at), index + 1, summary, reason],
    );
  }
}

/** Its size, which a kept set's earlier runs have added to, and the largest filters that are counted without rollups. */
const PRESENT_STATE = `SELECT (SELECT sum(events)::int FROM scopes) AS events, (
    SELECT person_id FROM scopes WHERE NOT EXISTS (SELECT FROM segments WHERE person_id = scopes.person_id)
    GROUP BY 1 ORDER BY sum(events) DESC LIMIT 1
  ) AS "hardestPerson", (
    SELECT repo_id FROM scopes WHERE folder = ''
      AND NOT EXISTS (SELECT FROM segments WHERE repo_id = scopes.repo_id AND folder = '' AND branch IS NULL)
    GROUP BY 1 ORDER BY sum(events) DESC LIMIT 1
  ) AS "hardestRepo"`;

/** @template Item, Result @param {Iterable<Item>} items @param {(item: Item) => Result} change */
export function* mapLazily(items, change) {
  for (const item of items) yield change(item);
}

/**
 * Runs `work` unless a file in `folder` holds what it gave before.
 * @template Result @param {string} folder @param {string} name @param {() => Promise<Result>} work @returns {Promise<Result>}
 */
async function once(folder, name, work) {
  const file = join(folder, `${name}.json`);
  if (!existsSync(file)) await writeFile(file, JSON.stringify(await work()));
  return JSON.parse(await readFile(file, "utf8"));
}

/**
 * About `size` events, sent through the API. A folder that already has them is used again.
 * @param {"postgres" | "embedded"} kind @param {number} size @param {string} folder
 */
export async function openDataSet(kind, size, folder) {
  const store = await openStore(kind, folder);
  const start = () => startServer(store.dataFolder, store.databaseUrl);
  const nowMs = await once(folder, "time", async () => Date.now());
  const team = makeTeam(nowMs);

  const load = await once(folder, "load", async () => {
    await (await start()).stop();
    await store.withSql("hookline", (client) => addTeam(client, team));
    const server = await start();
    const loaded = await drain(mapLazily(team.listBatches(1, size), toRequest), (request) =>
      send(server.url, request),
    );
    await server.stop();
    // What Postgres's autovacuum and the embedded database's upkeep would do within minutes.
    await store.withSql("hookline", (client) => client.query("VACUUM ANALYZE"));
    return loaded;
  });

  /** The same events, one JSON row each. */
  const loadBaseline = () =>
    once(folder, "baseline", async () => {
      if (kind === "postgres")
        await store.withSql("hookline", (client) => client.query("CREATE DATABASE baseline"));
      return store.withSql("baseline", async (client) => {
        await client.query(
          "CREATE TABLE events (at timestamptz NOT NULL, person int NOT NULL, body jsonb NOT NULL)",
        );
        const insert =
          "INSERT INTO events SELECT to_timestamp((body -> 'at')::float8 / 1000), $1, body FROM jsonb_array_elements($2) body";
        let inserted = Promise.resolve({});
        for (const { person, events } of team.listBatches(1, size)) {
          await inserted;
          inserted = client.query(insert, [person + 2, `[${events.join(",")}]`]);
        }
        await inserted;
        await client.query("CREATE INDEX ON events (at)");
        await client.query("VACUUM ANALYZE");
        return true;
      });
    });

  const [now] = (await store.withSql("hookline", (client) => client.query(PRESENT_STATE))).rows;
  let seed = now.events % 1e6;
  /** Events that the set does not have yet, over its last two weeks. @param {number} count */
  const freshBatches = (count) => team.listBatches(++seed, count, 14);

  return { ...store, team, load, now, start, loadBaseline, freshBatches };
}
