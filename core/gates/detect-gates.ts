import { parse } from "jsonc-parser";
import { fieldOf, textFieldOf } from "../claude-code/payload";
import type { Gate } from "../policy";

/** The files at a repository's root. */
interface RootFiles {
  names: string[];
  read: (name: string) => string | undefined;
}

const SCRIPTS = "**/*.{js,jsx,mjs,cjs,ts,tsx,mts,cts}";

/** By lock file: how to run a script, and an installed program. */
const MANAGERS: [lock: RegExp, run: string, exec: string][] = [
  [/^pnpm-lock/, "pnpm run", "pnpm exec"],
  [/^yarn\.lock/, "yarn run", "yarn run"],
  [/^bun\.lock/, "bun run", "bun run"],
];

const SCRIPT_GATES: [id: string, on: Gate["on"], names: string[]][] = [
  ["lint", "stop", ["lint"]],
  ["types", "stop", ["typecheck", "type-check", "check-types", "tsc"]],
  ["tests", "stop", ["test"]],
  ["build", "push", ["build"]],
];

/** Gates for the tools that a repository already uses, formatters first. None holds the agent yet. */
export function detectGates({ names, read }: RootFiles): Gate[] {
  const has = (pattern: RegExp) => names.some((name) => pattern.test(name));
  const manifest: unknown = parse(read("package.json") ?? "");
  const uses = (name: string, config: RegExp) =>
    has(config) || ["dependencies", "devDependencies"].some((list) => fieldOf(fieldOf(manifest, list), name));
  const [, run = "npm run", exec = "npx --no-install"] = MANAGERS.find(([lock]) => has(lock)) ?? [];
  const python = ["pyproject.toml", "requirements.txt", "requirements-dev.txt", ".pre-commit-config.yaml"]
    .map(read)
    .join("\n");
  const inProject = has(/^uv\.lock$/) ? "uv run " : has(/^poetry\.lock$/) ? "poetry run " : "";
  const hasBlack = /(?:^\s*|tool\.|id: |(?<!= )["'])black(?![\w-])/m.test(python);
  const hasRuff = has(/^\.?ruff\.toml$/) || /\bruff\b/.test(python);
  const cargo = read("Cargo.toml");
  const edition = /^edition *= *"(\d{4})"/m.exec(cargo ?? "")?.[1] ?? "2021";

  const onEdit: [isUsed: boolean, id: string, files: string, command: string][] = [
    [
      uses("prettier", /^(?:\.prettierrc|prettier\.config\.)/),
      "prettier",
      "**",
      `${exec} prettier --write --ignore-unknown`,
    ],
    [
      uses("@biomejs/biome", /^biome\.jsonc?$/),
      "biome",
      "**/*.{js,jsx,mjs,cjs,ts,tsx,mts,cts,json,css}",
      `${exec} biome check --write --no-errors-on-unmatched`,
    ],
    [uses("eslint", /^(?:\.eslintrc|eslint\.config\.)/), "eslint", SCRIPTS, `${exec} eslint`],
    [hasBlack, "black", "**/*.py", `${inProject}black --quiet`],
    [hasRuff && !hasBlack, "ruff-format", "**/*.py", `${inProject}ruff format --force-exclude`],
    [hasRuff, "ruff", "**/*.py", `${inProject}ruff check --force-exclude`],
    [has(/^go\.(?:mod|work)$/), "gofmt", "**/*.go", "gofmt -w"],
    [cargo !== undefined, "rustfmt", "**/*.rs", `rustfmt --edition ${edition}`],
  ];
  // npm's placeholder always fails, and a watcher never ends.
  const isUsable = (name: string) =>
    !/^$|no test specified|--watch(?!\w*=false)/.test(textFieldOf(fieldOf(manifest, "scripts"), name) ?? "");
  return [
    ...onEdit.flatMap(([isUsed, id, files, command]): Gate[] =>
      isUsed ? [{ id, on: "edit", files, run: `${command} "$FILE"`, stage: "warn" }] : [],
    ),
    ...SCRIPT_GATES.flatMap(([id, on, scripts]): Gate[] => {
      const script = scripts.find(isUsable);
      return script ? [{ id, on, run: `${run} ${script}`, stage: "warn" }] : [];
    }),
  ];
}
