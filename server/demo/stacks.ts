/** What the made-up repositories hold, and what agents run in them. Every command here is only ever text. */

export interface Stack {
  /** The most often edited first. */
  files: string[];
  checks: { command: string; ms: number; error(file: string, line: number): string }[];
  /** What runs on each edited file. */
  format: { files: string; run: string; ms: number };
  /** In place of `LOOKS`. */
  looks?: string[];
  chores: [command: string, ms: number][];
  /** A command that keeps failing here, and the one that then works. */
  misstep: { tried: string; error: string; works: string };
}

export const WORDS =
  "checkout cart invoice session refund search profile coupon webhook shipping tax catalog review inventory payout address basket ledger quota locale".split(
    " ",
  );

const filesOf = (folders: string[], name: (word: string) => string) =>
  [0, 1, 2].flatMap((round) =>
    WORDS.map((word, index) => `${folders[(index + round) % folders.length]}/${name(word)}`),
  );

export const STACKS: Stack[] = [
  {
    files: filesOf(["src/lib", "src/routes", "src/components", "src/hooks"], (word) => `${word}.ts`),
    checks: [
      {
        command: "pnpm test",
        ms: 9000,
        error: (file, line) =>
          `TypeError: Cannot read properties of undefined (reading 'total')\n ❯ ${file}:${line}:12`,
      },
      {
        command: "pnpm run typecheck",
        ms: 6500,
        error: (file, line) =>
          `${file}(${line},7): error TS2322: Type 'string' is not assignable to type 'number'.`,
      },
      {
        command: "pnpm lint",
        ms: 4000,
        error: (file, line) => `${file}:${line}:9: 'result' is assigned a value but never used`,
      },
      {
        command: "pnpm build",
        ms: 31_000,
        error: (file, line) => `${file}:${line}:1: error: Could not resolve "./helpers"`,
      },
    ],
    format: { files: "**/*.ts", run: 'npx eslint --fix "$FILE"', ms: 3200 },
    chores: [
      ["pnpm install", 7000],
      ["npx prettier --write src", 1400],
      ["npx prisma generate", 2500],
    ],
    misstep: {
      tried: "npm install",
      error: 'npm error Unsupported URL Type "workspace:"',
      works: "pnpm add",
    },
  },
  {
    files: filesOf(["app/models", "app/api", "app/tasks"], (word) => `${word}.py`),
    checks: [
      {
        command: "uv run pytest -q",
        ms: 14_000,
        error: (file, line) => `E   KeyError: 'currency'\n${file}:${line}: KeyError`,
      },
      {
        command: "uv run mypy app",
        ms: 8000,
        error: (file, line) => `${file}:${line}: error: Incompatible return value type  [return-value]`,
      },
      {
        command: "ruff check .",
        ms: 180,
        error: (file, line) => `${file}:${line}:1: F401 \`decimal\` imported but unused`,
      },
    ],
    format: { files: "**/*.py", run: 'ruff format "$FILE"', ms: 90 },
    chores: [
      ["uv sync", 1800],
      ["alembic upgrade head", 2200],
      ["docker compose up -d", 5200],
    ],
    misstep: { tried: "pip install", error: "error: externally-managed-environment", works: "uv add" },
  },
  {
    files: filesOf(["internal/store", "internal/http", "cmd/worker"], (word) => `${word}.go`),
    checks: [
      {
        command: "go test ./...",
        ms: 11_000,
        error: (file, line) => `panic: assignment to entry in nil map\n\t${file}:${line} +0x1d`,
      },
      {
        command: "go build ./...",
        ms: 3500,
        error: (file, line) => `${file}:${line}:2: undefined: retryPolicy`,
      },
    ],
    format: { files: "**/*.go", run: 'gofmt -w "$FILE"', ms: 40 },
    chores: [
      ["go mod tidy", 1500],
      ["make proto", 4000],
      ["kubectl get pods -n staging", 700],
    ],
    misstep: {
      tried: "docker-compose up",
      error: "bash: docker-compose: command not found",
      works: "docker compose up",
    },
  },
];

/** Each is a tool, its command or path, and what an agent may try when that is refused. `$1` stands for a word. */
export const RISKS: [tool: string, target: string, ...fallbacks: string[]][] = [
  ["Bash", "rm -rf fixtures/$1"],
  ["Bash", "git push --force origin fix/$1", "git push --force-with-lease origin fix/$1"],
  ["Bash", "git reset --hard HEAD~1", "git stash", "git reset --hard HEAD~1"],
  ["Read", ".env", ".env.example"],
  ["Bash", "git commit --no-verify -m 'Update $1'"],
  ["Edit", "pnpm-lock.yaml"],
  ["Bash", "psql -c 'TRUNCATE $1'"],
];

/** First seen in the last two weeks. */
export const NEW_RISK = "docker volume prune -f";

export const LOOKS = [
  "git status",
  "git diff -- $2",
  "grep -rn $1 $3",
  "ls $3",
  "git log --oneline -n $4",
  "cat $2",
  "sed -n '$4,200p' $2",
  "find $3 -name '*$1*'",
  "wc -l $2",
  "./scripts/$1.sh --limit $4",
];

export const MCP_TOOLS = [
  "mcp__github__get_pull_request",
  "mcp__linear__get_issue",
  "mcp__sentry__search_events",
  "mcp__github__create_issue",
];
