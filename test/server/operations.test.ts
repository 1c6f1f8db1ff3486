import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { request as httpRequest } from "node:http";
import { connect, createServer, type Socket } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { afterAll, beforeAll, describe, expect, inject, onTestFinished, test } from "vitest";
import { describeError } from "@/server/observability/describe-error";
import { newRepo, newSession } from "../support/events";
import { newPostgres, query, send } from "../support/operations";
import { ADMIN, HEADLESS, type Server, spawnServe, startServer, withPostgres } from "../support/server";

const METRICS_TOKEN = "made-up-metrics-token";
const VARIABLES = { ...HEADLESS, HOOKLINE_METRICS_TOKEN: METRICS_TOKEN, HOOKLINE_LOG_LEVEL: "debug" };
const MB = 1024 * 1024;

const batch = (command = "ls") =>
  JSON.stringify({ events: [newSession(newRepo()).run("ls", "ok", 1, command)] });
const statusOf = async (url: string) => (await fetch(url)).status;

async function metric(url: string, name: string) {
  const response = await fetch(`${url}/metrics`, { headers: { authorization: `Bearer ${METRICS_TOKEN}` } });
  const line = (await response.text()).split("\n").find((text) => text.startsWith(`${name} `));
  return Number(line?.slice(name.length));
}

/** Starts to send a batch, and leaves the rest to the test. */
function startUpload(url: string, first: string | Buffer, headers = {}) {
  const request = httpRequest(`${url}/api/v1/events`, {
    method: "POST",
    agent: false,
    headers: { authorization: `Bearer ${ADMIN.token}`, connection: "keep-alive", ...headers },
  });
  request.on("error", () => {}).write(first);
  onTestFinished(() => void request.destroy());
  const status = new Promise((resolve) => request.on("response", (response) => resolve(response.statusCode)));
  return { request, status };
}

describe("a server", () => {
  let server: Server;
  beforeAll(async () => void (server = await startServer("embedded", VARIABLES)));
  afterAll(() => server.dispose());

  test("shows its metrics only to their own token", async () => {
    const body = batch();
    await send(server.url, body);
    await send(server.url, body);
    expect(await metric(server.url, 'hookline_events_total{result="stored"}')).toBe(1);
    expect(await metric(server.url, 'hookline_events_total{result="duplicate"}')).toBe(1);
    expect(
      await metric(server.url, 'hookline_requests_total{method="POST",route="/api/v1/events",status="200"}'),
    ).toBe(2);
    expect(await statusOf(`${server.url}/metrics`)).toBe(401);
    expect(
      (await fetch(`${server.url}/metrics`, { headers: { authorization: `Bearer ${ADMIN.token}` } })).status,
    ).toBe(401);
  });

  test("logs JSON lines with no token, link or command in them", async () => {
    const { url } = await server.post("/invitations", { role: "member" });
    await fetch(url);
    await fetch(`${url}/mistyped`);
    await send(server.url, batch("echo private-words"));
    await send(server.url, '{"events": private-words');
    await server.get("/events?q=private-words");
    await server.get("/repos");
    await expect.poll(server.output).toContain('"route":"/api/v1/repos"');
    const lines = server
      .output()
      .trim()
      .split("\n")
      .filter((line) => !line.startsWith("Hookline is ready"));
    expect(lines.map((line) => JSON.parse(line))).toContainEqual(
      expect.objectContaining({ level: "debug", method: "GET", route: "/invite/[secret]", status: 200 }),
    );
    for (const secret of [url.split("/").at(-1), "private-words", ADMIN.token, ADMIN.password, METRICS_TOKEN])
      expect(server.output()).not.toContain(secret);
  });

  test.for([
    ["oversized", "x".repeat(8 * MB + 1), {}, 413],
    ["deeply nested", `{"events":${"[".repeat(MB)}${"]".repeat(MB)}}`, {}, 400],
    ["made of tiny values", `{"events":[[${"{},".repeat(2 * MB)}{}]]}`, {}, 413],
    [
      "over-expanding",
      Buffer.concat(Array(500).fill(gzipSync(Buffer.alloc(4 * MB, " ")))),
      { "content-encoding": "gzip" },
      413,
    ],
    ["full of brackets that are only text", batch(`echo '\\"${"[{".repeat(200)}'`), {}, 200],
  ] as const)("answers a body that is %s", async ([, body, headers, status]) => {
    expect((await send(server.url, body, headers)).status).toBe(status);
  });

  test("refuses a body of unstated size once it passes the limit", async () => {
    expect(await startUpload(server.url, Buffer.alloc(9 * MB, " ")).status).toBe(413);
    await expect.poll(() => metric(server.url, "hookline_request_bytes_held")).toBe(0);
  });

  test("is not held up by slow senders, however many and however large", async () => {
    const stalled = Array.from({ length: 8 }, () => startUpload(server.url, Buffer.alloc(8 * MB - 400, " ")));
    await expect.poll(() => metric(server.url, "hookline_request_bytes_held")).toBe(8 * (8 * MB - 400));
    const trickles = Array.from({ length: 300 }, () =>
      startUpload(server.url, "{", { "content-length": 100 }),
    );
    expect((await server.get("/repos")).rows).not.toEqual([]);
    expect(await metric(server.url, "hookline_requests_running")).toBe(0);

    await expect.poll(async () => (await send(server.url, batch().padEnd(MB))).status).toBe(200);
    expect(await Promise.race(stalled.map(({ status }) => status))).toBe(408);
    for (const { request } of [...stalled, ...trickles]) request.destroy();
    await expect.poll(() => metric(server.url, "hookline_request_bytes_held")).toBe(0);
  });

  test("frees the turn of a reader who leaves in the middle of the answer", async () => {
    for (const path of ["/api/v1/repos", "/hookline.mjs", "/sign-in"]) {
      for (let time = 0; time < 8; time++) await (await fetch(server.url + path)).body!.cancel();
    }
    await expect.poll(() => metric(server.url, "hookline_requests_running")).toBe(0);
  });

  test("finishes a request in flight when it is told to stop", async () => {
    const body = batch();
    const { total } = await server.get("/events");
    const upload = startUpload(server.url, body.slice(0, 10));
    await expect.poll(() => metric(server.url, "hookline_request_bytes_held")).toBe(10);
    const stopped = server.stop();
    await expect.poll(server.output).toContain('"msg":"Stopping"');
    upload.request.end(body.slice(10));
    expect(await upload.status).toBe(200);
    expect((await stopped).code).toBe(0);
    await server.start();
    expect((await server.get("/events")).total).toBe(total + 1);
  });

  test("deletes the folder of a demo that was killed, and no other", async () => {
    const folder = mkdtempSync(join(tmpdir(), "hookline-leftovers-"));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    const demo = spawnServe(["--demo", "--port", "0"], { TMPDIR: folder });
    await expect.poll(() => readdirSync(folder, { recursive: true }).join()).toContain("/postgres");
    demo.child.kill("SIGKILL");
    await demo.exited;
    const next = spawnServe(["--port", "0", "--data", join(folder, "kept")], { TMPDIR: folder });
    await next.ready;
    next.child.kill();
    await next.exited;
    expect(readdirSync(folder)).toEqual(["kept"]);
  });

  test.skipIf(process.platform !== "linux")(
    "keeps its sockets in the data folder, so a kill leaves none elsewhere",
    () => {
      const sockets = readdirSync(join(server.dataFolder, "sockets"));
      expect(sockets).toEqual(["database", "lock"]);
      for (const name of sockets)
        expect(readFileSync("/proc/net/unix", "utf8")).toContain(join(server.dataFolder, "sockets", name));
    },
  );
});

describe.skipIf(!inject("postgresSocketFolder"))("a server on Postgres", () => {
  const folder = mkdtempSync(join(tmpdir(), "hookline-operations-"));
  const links = new Set<Socket>();
  // Stands between the server and Postgres, so that one test's outage is not every test's.
  const relay = createServer((near) => {
    const far = connect(join(inject("postgresSocketFolder")!, ".s.PGSQL.5432"));
    for (const socket of [near, far]) links.add(socket.on("error", () => {}));
    near.pipe(far).pipe(near);
  });
  const openRelay = () => once(relay.listen(join(folder, ".s.PGSQL.5432")), "listening");
  let direct: string;
  let running: ReturnType<typeof spawnServe>;
  let url: string;

  beforeAll(async () => {
    direct = await newPostgres();
    await openRelay();
    running = spawnServe(["--port", "0", "--data", folder], {
      ...VARIABLES,
      DATABASE_URL: direct.replace(/host=.*/, `host=${folder}`),
    });
    url = await running.ready;
  });
  afterAll(async () => {
    running.child.kill();
    await running.exited;
    relay.close();
    rmSync(folder, { recursive: true });
  });

  /** No batch can be stored while `work` runs. */
  const whileStuck = <Result>(work: () => Promise<Result>) =>
    withPostgres(direct, async (client) => {
      await client.query("BEGIN; LOCK TABLE repos");
      return work();
    });

  test("answers 503 while Postgres is away, stays alive, and goes on when it is back", async () => {
    const body = batch();
    const inFlight = await whileStuck(async () => {
      const answer = send(url, body);
      await expect
        .poll(() =>
          query(
            direct,
            "SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'",
          ),
        )
        .not.toEqual([]);
      relay.close();
      for (const socket of links) socket.destroy();
      return answer;
    });
    for (const response of [
      inFlight,
      await send(url, body),
      await fetch(`${url}/api/health`),
      await fetch(url),
    ]) {
      expect([response.status, response.headers.get("retry-after")]).toEqual([503, "2"]);
    }
    expect(await statusOf(`${url}/api/live`)).toBe(200);
    expect(await metric(url, "hookline_database_up")).toBe(0);

    await openRelay();
    await expect.poll(() => statusOf(`${url}/api/health`)).toBe(200);
    expect(await (await send(url, body)).json()).toMatchObject({ stored: 1 });
  });

  test("turns away what it has no room for, and stores all that it took", async () => {
    const statuses: number[] = [];
    const answers = await whileStuck(async () => {
      const sent = Array.from({ length: 200 }, async () => {
        const response = await send(url, gzipSync(batch("flood")), { "content-encoding": "gzip" });
        statuses.push(response.status);
        if (response.status === 503) expect(response.headers.get("retry-after")).toBe("2");
      });
      await expect.poll(() => statuses.length).toBeGreaterThanOrEqual(200 - 8 - 128);
      expect(await metric(url, "hookline_requests_running")).toBe(8);
      expect(await statusOf(`${url}/api/health`)).toBe(200);
      return sent;
    });
    await Promise.all(answers);
    expect(new Set(statuses)).toEqual(new Set([200, 503]));
    const stored = await fetch(`${url}/api/v1/events?q=flood`, {
      headers: { authorization: `Bearer ${ADMIN.token}` },
    });
    expect((await stored.json()).total).toBe(statuses.filter((status) => status === 200).length);
  });

  test("logs a fault without the values that the database quotes", async () => {
    await query(direct, "ALTER TABLE repos ADD CONSTRAINT broken CHECK (name::int > 0) NOT VALID");
    const body = JSON.stringify({ events: [newSession(newRepo("private-words")).run("ls")] });
    await expect.poll(async () => (await send(url, body)).status).toBe(500);
    await expect.poll(running.output).toContain("invalid input syntax for type integer");
    expect(running.output()).not.toContain("private-words");
  });

  test("refuses data from a newer release", async () => {
    await query(direct, "INSERT INTO migrations (name, run_on) VALUES ('9999_later', now())");
    const { code, output } = await spawnServe(["--port", "0", "--data", folder], { DATABASE_URL: direct })
      .exited;
    expect(code).toBe(1);
    expect(output).toMatch(/^A newer release of Hookline wrote .* upgrade Hookline to use it\.\n$/);
  });
});

test("an error's description holds none of the text that it quotes", () => {
  const forms = [
    (text: string) => `invalid input syntax for type uuid: "${text}"`,
    (text: string) => `Unexpected token 'x', "${text}" is not valid JSON`,
    (text: string) =>
      `Invalid invocation:\n\n{\n  data: {\n    name: ${JSON.stringify(text)}\n  }\n}\n\nArgument is missing.`,
    (text: string) => `request to https://hooks.example.com/${encodeURIComponent(text)} failed`,
  ];
  const noise = fc.string({ unit: fc.constantFrom('"', "'", "\n", " ", "a", "}", "\n    at ") });
  fc.assert(
    fc.property(fc.constantFrom(...forms), noise, noise, (form, before, after) => {
      const cause = new Error(form(`${before}private${after}`));
      expect(JSON.stringify(describeError(new Error("Failed", { cause })))).not.toContain("private");
    }),
    { seed: 7, numRuns: 500 },
  );
  expect(describeError(new Error('column "terms" of relation "events" does not exist')).message).toBe(
    "column terms of relation events does not exist",
  );
});
