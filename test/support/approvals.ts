import { expect } from "vitest";

/** The approval API as a signed-in browser uses it. */
export function asBrowser(url: string, cookie: string) {
  async function request(method: string, path: string, body?: object, headers: object = {}) {
    const response = await fetch(`${url}/api/v1/approvals${path}`, {
      method,
      headers: { cookie, ...headers },
      body: body && JSON.stringify(body),
    });
    return { status: response.status, body: await response.json() };
  }
  const list = async () => (await request("GET", "")).body.rows;
  return {
    request,
    list,
    get: async (id: string) => (await request("GET", `/${id}`)).body,
    decide: (id: string, decision: string) => request("POST", `/${id}/decision`, { decision }),
    /** Waits for a request to appear. */
    async next() {
      await expect.poll(list, { timeout: 40_000 }).not.toEqual([]);
      return (await list())[0];
    },
  };
}
