import { execFileSync, spawnSync } from "node:child_process";
import { once } from "node:events";
import { createServer, request as forward } from "node:http";
import { connect } from "node:net";
import { createServer as createTlsServer } from "node:tls";
import { expect, onTestFinished, test, vi } from "vitest";
import { findProxy } from "@/recorder/sender/proxy";
import type { StubServer } from "../support/stub-server";
import { eventually, newMachine, newServer } from "./setup";

const hasOpenssl = spawnSync("openssl", ["version"]).status === 0;

test.runIf(hasOpenssl)(
  "the background sender uses the proxy and CA that login saved (needs openssl)",
  async () => {
    const [machine, server] = [newMachine(), await newServer()];
    const request = "req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -subj /CN=hookline.test";
    execFileSync("openssl", request.split(" "), { cwd: machine.repo, stdio: "ignore" });

    // The proxy ends each tunnel itself and passes it on to the stub, so the name is never looked up.
    const tls = createTlsServer(
      { key: machine.read("key.pem"), cert: machine.read("cert.pem") },
      (socket) => {
        const upstream = connect(Number(new URL(server.url).port), "127.0.0.1").on("error", () => {});
        socket
          .on("error", () => {})
          .pipe(upstream)
          .pipe(socket);
      },
    );
    const tunnels = new Set<string>();
    const proxy = createServer().on("connect", ({ url, headers }, socket) => {
      tunnels.add(`${url} ${headers["proxy-authorization"]}`);
      socket.write("HTTP/1.1 200 OK\r\n\r\n");
      tls.emit("connection", socket);
    });
    onTestFinished(() => void proxy.close());
    await once(proxy.listen(0, "127.0.0.1"), "listening");

    await machine.run("init");
    const login = ["login", "https://hookline.test", "--token", server.token];
    const HTTPS_PROXY = `http://ann:x@127.0.0.1:${(proxy.address() as any).port}`;
    expect((await machine.cli(login, { env: { HTTPS_PROXY } })).stderr).toContain("NODE_EXTRA_CA_CERTS");
    expect((await machine.cli(login, { env: { HTTPS_PROXY, NODE_EXTRA_CA_CERTS: "cert.pem" } })).code).toBe(
      0,
    );
    await machine.fire(machine.bash("ls"));
    await eventually(() => server.events.length).toBe(1);
    expect([...tunnels]).toEqual([`hookline.test:443 Basic ${btoa("ann:x")}`]);
  },
);

/** A proxy for plain HTTP that hands every request to the stub, so that no name is looked up. It refuses tunnels. */
async function startProxy(server: StubServer) {
  const seen: string[] = [];
  const proxy = createServer((incoming, response) => {
    const { url, method, headers } = incoming;
    seen.push(`${url} ${headers["proxy-authorization"]}`);
    const upstream = forward(new URL(new URL(url!).pathname, server.url), { method, headers }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode!, answer.headers)),
    );
    incoming.pipe(upstream.on("error", () => response.destroy()));
  }).on("connect", ({ url }, socket) => {
    seen.push(url!);
    socket.end("HTTP/1.1 407 Proxy Authentication Required\r\n\r\n");
  });
  onTestFinished(() => void proxy.close());
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  return { seen, address: `127.0.0.1:${(proxy.address() as any).port}` };
}

test("a token goes over plain HTTP only when told to, and then through HTTP_PROXY", async () => {
  const [machine, server] = [newMachine(), await newServer()];
  const { seen, address } = await startProxy(server);
  const env = { http_proxy: `http://ann:100%@${address}` };
  await machine.run("init", "--server", "http://hookline.test");
  const login = ["login", "http://hookline.test", "--token", server.token];
  expect((await machine.cli(login, { env })).stderr).toContain("--allow-http");
  const HOOKLINE_DSN = `http://${server.token}@hookline.test`;
  expect((await machine.cli(["doctor"], { env: { ...env, HOOKLINE_DSN } })).stdout).toContain("?allow-http");
  expect(seen).toEqual([]);

  expect((await machine.cli([...login, "--allow-http"], { env })).code).toBe(0);
  await machine.fire(machine.bash("ls"));
  await eventually(() => server.events.length).toBe(1);
  expect(seen).toContain(`http://hookline.test/api/v1/events Basic ${btoa("ann:100%")}`);
});

test("a token goes to a server that only the repository names once the person has named it too", async () => {
  const [machine, server] = [newMachine(), await newServer()];
  const { seen, address } = await startProxy(server);
  const env = { HTTPS_PROXY: address };
  await machine.run("init", "--server", "https://hookline.test");
  expect(await machine.cli(["login", "--token", server.token], { env })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("login https://hookline.test --token TOKEN"),
  });
  expect(seen).toEqual([]);
  const named = await machine.cli(["login", "https://hookline.test", "--token", server.token], { env });
  expect([seen, named.stderr]).toEqual([["hookline.test:443"], expect.stringContaining("NAME:PASSWORD@")]);
});

test("a name under .localhost stays on this machine", async () => {
  const [machine, server] = [newMachine(), await newServer()];
  await machine.run("login", server.url.replace("127.0.0.1", "hookline.localhost"), "--token", server.token);
  expect(server.requests).toHaveLength(1);
});

test.each([
  ["https://hookline.corp.test", ".corp.test", false],
  ["https://hookline.corp.test", "a.test, *.CORP.test", false],
  ["https://hookline.corp.test", "hookline.corp.test:443", false],
  ["https://hookline.corp.test", "hookline.corp.test:8443", true],
  ["https://hookline.notcorp.test", "corp.test,", true],
  ["https://192.0.2.7", "192.0.2.0/24", false],
  ["https://192.0.2.7", "198.51.100.0/24,nonsense/8", true],
  ["https://[2001:db8::1]", "2001:db8::1", false],
  ["https://hookline.test", "*", false],
  ["https://localhost", "", false],
])("%s with NO_PROXY=%s uses the proxy: %s", (url, exceptions, isProxied) => {
  onTestFinished(() => void vi.unstubAllEnvs());
  vi.stubEnv("https_proxy", "proxy.test:8080").stubEnv("no_proxy", exceptions || " ");
  expect(findProxy(new URL(url))?.host).toBe(isProxied ? "proxy.test:8080" : undefined);
});
