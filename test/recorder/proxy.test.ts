import { execFileSync, spawnSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { connect } from "node:net";
import { createServer as createTlsServer } from "node:tls";
import { expect, onTestFinished, test } from "vitest";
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
    expect((await machine.cli(login, { env: { HTTPS_PROXY } })).stderr).toContain("certificate");
    expect((await machine.cli(login, { env: { HTTPS_PROXY, NODE_EXTRA_CA_CERTS: "cert.pem" } })).code).toBe(
      0,
    );
    await machine.fire(machine.bash("ls"));
    await eventually(() => server.events.length).toBe(1);
    expect([...tunnels]).toEqual([`hookline.test:443 Basic ${btoa("ann:x")}`]);
  },
);
