// @ts-check
// The plain way to do Hookline's job on the same stack: one JSON row for each request, and GROUP BY over those rows.
import pg from "pg";

const pool = new pg.Pool({
  connectionString: process.env.DATABASE_URL,
  max: Number(process.env.POOL_SIZE),
  options: "-c jit=off",
});

const isOutcome = "body ->> 'kind' = 'outcome'";
const status = "body #>> '{outcome,status}'";
const figures = `count(*), count(*) FILTER (WHERE ${status} = 'failed'), count(DISTINCT person),
  percentile_cont('{0.5,0.95}'::float8[]) WITHIN GROUP (ORDER BY (body #>> '{outcome,durationMs}')::int)`;

/** For each view: what to select, which rows, and how many of the first columns to group by. @type {Record<string, [string, string, string]>} */
const VIEWS = {
  overview: [`date_trunc('day', at), body ->> 'kind', ${status}, count(*)`, "true", "1, 2, 3"],
  commands: [
    `body #>> '{call,runs,0,family}', ${figures}`,
    `${isOutcome} AND body #> '{call,runs}' IS NOT NULL`,
    "1",
  ],
  tools: [`body #>> '{call,tool}', ${figures}`, isOutcome, "1"],
  files: [
    "body #>> '{repo,key}', body #>> '{call,target}', count(*)",
    `${isOutcome} AND body #>> '{call,tool}' = 'Edit'`,
    "1, 2",
  ],
  blocked: ["body #>> '{outcome,rule}', count(*)", `${status} = 'refused'`, "1"],
  sessions: ["body ->> 'session', min(at), count(*)", "true", "1"],
  usage: [
    "date_trunc('day', at), body ->> 'model', sum((body #>> '{tokens,output}')::int)",
    "body ? 'tokens'",
    "1, 2",
  ],
  facets: ["body ->> 'branch', count(*)", "true", "1"],
};

/** @param {Request} request */
export async function POST(request) {
  const event = await request.json();
  await pool.query("INSERT INTO events VALUES ($1, 1, $2)", [new Date(event.at), event]);
  return Response.json({ stored: 1 });
}

/** @param {Request} request */
export async function GET(request) {
  const { searchParams } = new URL(request.url);
  const [columns, condition, groups] = VIEWS[searchParams.get("view") ?? ""] ?? [];
  const { rows } = await pool.query(
    `SELECT ${columns} FROM events WHERE at >= now() - $1 * interval '1 day' AND ${condition}
    GROUP BY ${groups} ORDER BY count(*) DESC LIMIT 500`,
    [searchParams.get("days")],
  );
  return Response.json({ rows });
}
