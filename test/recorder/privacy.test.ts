import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { FIXTURES, type Machine } from "../support/machine";
import { newMachine, newServer, warmUp } from "./setup";

const SECRET = ["gh", "p_", "madeUp0".repeat(5)].join("");
const PASSWORD = ["made", "up", "9"].join("-");
const MARKER = "plantedmarker";

/** Fields whose text is kept. Every other text in a payload gets the marker. */
const KEPT = new Set(
  `session_id prompt_id tool_use_id agent_id agent_type subagent_type hook_event_name tool_name cwd model
   permission_mode command file_path notebook_path path`.split(/\s+/),
);

function plant(value: any, key = ""): any {
  if (Array.isArray(value)) return value.map((item) => plant(item, key));
  if (value && typeof value === "object") {
    return Object.fromEntries(Object.entries(value).map(([name, field]) => [name, plant(field, name)]));
  }
  return typeof value === "string" && !KEPT.has(key) ? `${value}\n${MARKER}` : value;
}

/** Runs hooks before login, and gives all that was on disk then and all that was sent afterwards. */
async function capture(machine: Machine, fire: () => Promise<void>) {
  const server = await newServer();
  await machine.run("init", "--server", server.url);
  await warmUp(machine);
  await fire();
  await machine.run("stop");
  const onDisk = machine
    .privateFiles()
    .map((file) => machine.read(file))
    .join("\n");
  await machine.run("login", "--token", server.token);
  await machine.run("flush");
  expect(server.invalid).toEqual([]);
  return { onDisk, sent: server.requests.map(({ body }) => body).join("\n"), events: server.events };
}

test("a secret is in neither spool nor request, and the rest stays readable", async () => {
  const machine = newMachine({
    remote: `https://ann:${PASSWORD}@example.com/acme/shop.git`,
    env: { ANTHROPIC_API_KEY: SECRET },
  });
  const { onDisk, sent, events } = await capture(machine, async () => {
    const payloads = [
      machine.payload("UserPromptSubmit-prompt", { prompt: `Use ${SECRET}` }),
      machine.bash(`curl -H "Authorization: Bearer ${PASSWORD}" https://api.example.com/items`),
      machine.bash(`psql postgres://shop:${PASSWORD}@db/shop`),
      machine.bash(`API_TOKEN=${PASSWORD}; deploy $API_TOKEN --password ${PASSWORD}`),
      machine.bash(`env DB_PASSWORD="two ${PASSWORD}" bash -c 'echo ${SECRET} > out.txt'`),
      machine.bash(`echo ${PASSWORD} | docker login --password-stdin`),
      machine.payload("PostToolUse-bash", {
        tool_use_id: "toolu_edit",
        tool_input: { command: `TOKEN=${PASSWORD}; echo x > src/$TOKEN.js` },
      }),
      machine.payload("PostToolUseFailure-bash", {
        tool_use_id: "toolu_named",
        tool_input: { command: `TOKEN=${PASSWORD}; npx tsc src/$TOKEN.ts` },
        error: `Exit code 2\nsrc/${PASSWORD}.ts(1,1): error TS2304: Cannot find name 'x'.`,
      }),
      machine.payload("PermissionRequest-bash", { tool_input: { command: `mysql -p${PASSWORD}` } }),
      machine.payload("PostToolUseFailure-bash", { error: `Exit code 1\nError: ${SECRET} was refused` }),
    ];
    for (const payload of payloads) await machine.fire(payload);
  });
  for (const text of [onDisk, sent]) expect(text).not.toMatch(new RegExp(`${SECRET}|${PASSWORD}`));
  expect(sent).toContain('"editedPaths":["src/[redacted].js"]');
  expect(sent).not.toContain(machine.home);
  expect(events[2]!.call!.target).toBe(
    'curl -H "Authorization: Bearer [redacted]" https://api.example.com/items',
  );
  expect(events.at(-1)!.outcome!.excerpt).toBe("Error: [redacted] was refused");
  expect(statSync(machine.privateFolder).mode & 0o077).toBe(0);
  expect(statSync(join(machine.privateFolder, "credentials.json")).mode & 0o077).toBe(0);
});

test("free text that is not kept is in neither spool nor request", async () => {
  const machine = newMachine();
  const { onDisk, sent, events } = await capture(machine, async () => {
    for (const file of readdirSync(join(FIXTURES, "payloads"))) {
      // A session of its own for each, so that no payload is passed over as a repeat.
      await machine.fire(plant(machine.payload(file.replace(".json", ""), { session_id: file })));
    }
    const others = [
      machine.bash(`cat > notes.txt <<EOF\n${MARKER}\nEOF`),
      machine.bash(`bash <<EOF\ncat ${MARKER}\nEOF`),
      machine.bash(`python3 - <<EOF\nopen("${MARKER}", "w")\nEOF`),
      machine.bash("", {
        tool_name: "WebFetch",
        tool_input: { url: `https://example.com/${MARKER}`, prompt: MARKER },
      }),
      machine.bash("", { tool_name: "WebSearch", tool_input: { query: MARKER } }),
      machine.bash("", { tool_name: "Grep", tool_input: { pattern: MARKER } }),
      machine.bash("", { tool_name: "mcp__db__run", tool_input: { command: MARKER, file_path: MARKER } }),
    ];
    for (const payload of others) await machine.fire(payload);
  });
  expect(events.length).toBeGreaterThan(55);
  for (const text of [onDisk, sent]) expect(text.match(new RegExp(`.{0,80}${MARKER}`, "g"))).toBeNull();
});
