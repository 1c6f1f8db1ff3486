import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { readFailure } from "@/core/claude-code";
import type { Place } from "@/core/paths";

const ROOT = "/home/dev/shop";

/** Every case also has a `price` file that exists and is not at fault. `SOURCE` marks a source frame. */
const CASES: [tool: string, output: string, paths: string[], excerpt: string][] = [
  [
    "node:test",
    `# Subtest: ${ROOT}/test/price.test.js
ok 1 - ${ROOT}/test/price.test.js
✖ adds (1.29466ms)
  TypeError [Error]: Cannot read properties of undefined (reading 'amount')
      at total (file://${ROOT}/src/cart.js:1:36)
      at helper (${ROOT}/node_modules/helper/index.js:4:1)
      at Test.runInAsyncScope (node:async_hooks:206:9)

test at test/cart.test.js:2:1`,
    ["src/cart.js", "test/cart.test.js"],
    "TypeError [Error]: Cannot read properties",
  ],
  [
    "Vitest",
    ` RUN  v4.1.12 ${ROOT}/web

stdout | test/cart.test.js > adds
see src/price.js:1

 ❯ test/cart.test.js (1 test | 1 failed) 4ms
   × adds 3ms
 ✓ test/price.test.js (1 test) 2ms

⎯⎯⎯⎯⎯⎯⎯ Failed Tests 1 ⎯⎯⎯⎯⎯⎯⎯

 \u001b[41m FAIL \u001b[49m test/cart.test.js > adds
TypeError: Cannot read properties of undefined (reading 'amount')
 ❯ total src/cart.js:1:36
      1| throw new Error("SOURCE src/price.js:1");
       |                                    ^`,
    ["web/test/cart.test.js", "web/src/cart.js"],
    "TypeError: Cannot read",
  ],
  [
    "Jest",
    `PASS test/price.test.js
  console.log
    hello

      at Object.log (src/price.js:3:9)

FAIL test/cart.test.js
  ● cart › adds

    expect(received).toBe(expected) // Object.is equality

    > 2 |   return SOURCE.amount;
        |                 ^

      at total (app/(shop)/[id]/cart.js:2:17)
 price.js |   80 |  50 | 3-4`,
    ["test/cart.test.js", "app/(shop)/[id]/cart.js"],
    "● cart › adds",
  ],
  [
    "tsc",
    `src/cart.ts(1,14): error TS2322: Type 'string' is not assignable to type 'number'.
src/tax.ts:1:14 - error TS2322: Type 'string' is not assignable to type 'number'.

1 export const a: number = "SOURCE";
               ~`,
    ["src/cart.ts", "src/tax.ts"],
    "src/cart.ts(1,14): error TS2322",
  ],
  [
    "ESLint",
    `${ROOT}/src/price.js
  1:1  warning  Unexpected console statement  no-console

${ROOT}/src/cart.js
  1:1  warning  Unexpected console statement  no-console
  2:7  error    'sum' is never used           no-unused-vars

✖ 3 problems (1 error, 2 warnings)`,
    ["src/cart.js"],
    "'sum' is never used",
  ],
  [
    "pytest",
    `tests/test_cart.py F                                                     [ 50%]
tests/test_price.py .                                                    [100%]

=================================== FAILURES ===================================
    def total(i):
>       return i["SOURCE"]
E       KeyError: 'discount'

cart/total.py:2: KeyError
=============================== warnings summary ===============================
tests/test_price.py::test_p
  ${ROOT}/tests/test_price.py:3: UserWarning: old
=========================== short test summary info ============================
FAILED tests/test_cart.py::test_total - KeyError: 'discount'`,
    ["tests/test_cart.py", "cart/total.py"],
    "KeyError: 'discount'",
  ],
  [
    "Python",
    `Traceback (most recent call last):
  File "${ROOT}/main.py", line 3, in <module>
    raise ValueError("SOURCE")
  File "${ROOT}/.venv/lib/site-packages/x.py", line 1, in f
ValueError: no cart`,
    ["main.py"],
    "ValueError: no cart",
  ],
  [
    "ruff",
    `cart/tax.py:1:8: F401 [*] \`os\` imported but unused
F821 Undefined name \`x\`
 --> cart/total.py:2:12
  |
2 |     return SOURCE`,
    ["cart/tax.py", "cart/total.py"],
    "F821 Undefined name",
  ],
  [
    "mypy",
    `cart/total.py:2: error: Incompatible return value type  [return-value]
cart/price.py:1: note: "total" defined here`,
    ["cart/total.py"],
    "Incompatible return value",
  ],
  [
    "go",
    `ok  \texample.com/shop/price\t0.002s
--- FAIL: TestTotal (0.00s)
    cart_test.go:12: got 1, want 2
FAIL\texample.com/shop/cart\t0.002s
./main.go:5:2: undefined: x`,
    ["cart/cart_test.go", "main.go"],
    "got 1, want 2",
  ],
  [
    "cargo",
    `warning: function \`unused\` is never used
 --> src/price.rs:1:4
  |
1 | fn SOURCE(){}
     Running unittests src/price.rs (target/debug/deps/shop-507999230d6984fa)
thread 'adds' (11446) panicked at src/lib.rs:3:12:
             at /rustc/59807616e1fa/library/std/src/panicking.rs:689:5
error[E0425]: cannot find value \`x\` in this scope
 --> src/cart.rs:2:5`,
    ["src/lib.rs", "src/cart.rs"],
    "error[E0425]",
  ],
  [
    "javac",
    `src/Cart.java:1: error: incompatible types: String cannot be converted to int
class Cart { int x = "SOURCE"; }
[ERROR] ${ROOT}/src/Tax.java:[3,9] cannot find symbol`,
    ["src/Cart.java", "src/Tax.java"],
    "[ERROR] src/Tax.java:[3,9]",
  ],
  [
    "gcc",
    `src/price.c: In function ‘f’:
src/price.c:1:14: warning: unused variable ‘u’ [-Wunused-variable]
src/cart.c:1:27: error: ‘x’ undeclared (first use in this function)
    1 | int main(){ return SOURCE; }`,
    ["src/cart.c"],
    "‘x’ undeclared",
  ],
];

function placeWith(files: string[], root = ROOT): Place {
  const paths = files.map((file) => `${root}/${file}`);
  const kindOf = (path: string) =>
    paths.includes(path) || /price|node_modules|\.venv/.test(path)
      ? "file"
      : paths.some((file) => file.startsWith(`${path}/`))
        ? "folder"
        : undefined;
  return { root, cwd: root, home: "/home/dev", kindOf };
}

describe("a failed command's output", () => {
  test.each(CASES)("from %s names the failing files and quotes no source", (_, output, paths, excerpt) => {
    for (const text of [output, output.replaceAll("\n", "\r\n")]) {
      const failure = readFailure(text, placeWith(paths));
      expect(failure.namedPaths).toEqual(paths);
      expect(failure.excerpt).toContain(excerpt);
      expect(failure.excerpt).not.toMatch(/SOURCE|\/home\/dev/);
    }
  });

  test("reads paths from the folder that the check ran in", () => {
    const place = placeWith(["src/a.ts", "web/src/a.ts"]);
    expect(readFailure("src/a.ts(1,1): error TS1: x", place, ["web"]).namedPaths).toEqual(["web/src/a.ts"]);
  });

  test.each([
    ["/home/dev/my shop", "at f (/home/dev/my shop/src/a.js:1:1)"],
    ["/home/dev/가게 2", `at f (file://${encodeURI("/home/dev/가게 2")}/src/a.js:1:1)`],
    ["C:\\Users\\dev\\shop", "at f (C:\\Users\\dev\\shop\\src\\a.js:1:1)"],
    ["C:\\Users\\dev\\shop", "at f (file:///c:/Users/dev/shop/src/a.js:1:1)"],
    ["C:\\Users\\dev\\shop", "src\\a.js(1,1): error TS1: x"],
  ])("finds a file under %s in %s", (root, line) => {
    expect(readFailure(line, { root, cwd: root, home: "/home/dev" }).namedPaths).toEqual(["src/a.js"]);
  });

  test("takes no host, property or outside file for a path", () => {
    const output = "Error: cart.total is not a function at db.example.com:5432\n  at /usr/lib/x.js:1:1";
    expect(readFailure(output, placeWith([])).namedPaths).toBeUndefined();
  });

  test("keeps nothing of output that reports no error", () => {
    expect(readFailure("Ann Example, 12 High Street\ntotal 14", placeWith([]))).toEqual({});
  });

  test("stays within the limits for any output", () => {
    const lines = CASES.flatMap(([, output]) => output.split("\n"));
    fc.assert(
      fc.property(fc.array(fc.oneof(fc.constantFrom(...lines), fc.string({ unit: "binary" }))), (parts) => {
        const { excerpt = "", namedPaths = [] } = readFailure(parts.join("\n").repeat(20), placeWith([]));
        expect(excerpt.length).toBeLessThanOrEqual(1000);
        expect(namedPaths.filter((path) => /^[/~]/.test(path))).toEqual([]);
      }),
      { seed: 1 },
    );
  });
});
