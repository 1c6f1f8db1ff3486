import { expect, test } from "vitest";
import { readRuns } from "@/core/commands";
import { escapePattern } from "@/core/policy";
import { bash, engineOf, guardCases, matchedRules } from "./support";

const FAMILIES = [
  ["cd web && npm run test -- cart | tail", ["npm test"]],
  ["npm t; npm test; npm --prefix web run-script test", ["npm test"]],
  ["npm i zod && npm run -s build", ["npm install", "npm run build"]],
  ["pnpm --filter api run build; pnpm build", ["pnpm build"]],
  ["yarn; yarn workspace api test; yarn --version", ["yarn install", "yarn test", "yarn"]],
  ["npx vitest run; pnpm vitest; node_modules/.bin/vitest", ["vitest"]],
  ["python3 -m pytest; uv run pytest -x; poetry run python -m pytest", ["pytest"]],
  ["pip3 install x; python3.12 -m pip install y", ["pip install"]],
  ["python manage.py test; python scripts/a.py", ["manage.py test", "python"]],
  ["go test ./... && go mod tidy", ["go test", "go mod tidy"]],
  ["cargo +nightly t; cargo test", ["cargo test"]],
  ["./mvnw -q clean test; ./gradlew :app:test", ["mvn test", "gradle test"]],
  ["bundle exec rspec; bin/rails db:migrate", ["rspec", "rails db:migrate"]],
  ["dotnet test a.csproj", ["dotnet test"]],
  ["make -j 4 CC=clang lint; make out/a.o", ["make lint", "make"]],
  [
    "docker-compose -f a.yml up; docker compose up -d; docker container ls",
    ["docker compose up", "docker ps"],
  ],
  ["docker compose exec web npm test; docker run img --flag value", ["npm test", "docker run"]],
  [
    "git -C web --no-pager status; git stash push -m note; gh pr view 1",
    ["git status", "git stash", "gh pr view"],
  ],
  ['git commit -m "$(date)"; echo done', ["git commit"]],
  ["sudo timeout 5 bash -c 'cat a | grep b | wc -l'", ["cat"]],
  ["find . -name a -exec wc {} +", ["find"]],
  ["bash <<EOF\nnpm test\nEOF", ["bash"]],
  ["cd web && echo hello", ["echo"]],
  ["./scripts/deploy.sh production", ["deploy.sh"]],
  ["A=1 # nothing", []],
];

test.each(FAMILIES)("%j is a run of %j", (line, families) => {
  expect(readRuns(bash(line)).map(({ family }) => family)).toEqual(families);
});

test("a rule made from a family matches the line that it came from", () => {
  for (const line of [
    ...FAMILIES.map(([text]) => text),
    ...guardCases.flatMap(({ input }) => input.command ?? []),
  ]) {
    for (const { family } of readRuns(bash(line))) {
      expect(matchedRules(bash(line), engineOf({ command: `${escapePattern(family)} *` })), line).toEqual([
        "custom",
      ]);
    }
  }
});

test.each([
  ["a", { a: "passed" }, { a: "failed" }],
  ["a && b", { a: "passed", b: "passed" }, {}],
  ["cd x && source env && timeout 9 a 2>&1 && echo ok", { a: "passed" }, { a: "failed" }],
  ["a; b", { b: "passed" }, { b: "failed" }],
  ["a | tail", {}, {}],
  ["set -o pipefail; a | tail", { a: "passed" }, { a: "failed" }],
  ["set -e; a; b", { a: "passed", b: "passed" }, {}],
  ["a || true", {}, {}],
  ["a || b", {}, { b: "failed" }],
  ["a; echo $?", {}, {}],
  ["a &", {}, {}],
  ["! a", {}, {}],
  ["[[ -f x ]] && a", { a: "passed" }, {}],
  ["if a; then echo; fi", {}, {}],
  ["(cd x; sh -c a)", { a: "passed" }, { a: "failed" }],
  ["a && exit 0; b", {}, {}],
])("the ending of %j says only so much", (line, ok, failed) => {
  const results = (ending) =>
    Object.fromEntries(
      readRuns(bash(line), ending).flatMap(({ family, result }) => (result ? [[family, result]] : [])),
    );
  expect([results("ok"), results("failed"), results()]).toEqual([ok, failed, {}]);
});

test.each([
  ["npm test", "test", "", []],
  ["cd web && npm run test:unit -- cart --reporter dot", "test", "web", ["cart"]],
  ["npm --prefix web run typecheck", "types", "web", []],
  ["pnpm --filter api lint", "lint", "", ["api"]],
  ["npx vitest run ./src/b.test.ts -t adds", "test", "", ["adds", "src/b.test.ts"]],
  ["pytest -xq /home/dev/shop/tests/ -k cart", "test", "", ["cart", "tests"]],
  ["go test -count=1 ./...", "test", "", []],
  ["cargo clippy -p core", "lint", "", ["core"]],
  ["npx tsc --noEmit", "types", "", []],
  ["npx prettier --check .", "lint", "", []],
  ["make -C lib", "build", "lib", []],
  ["node --test", "test", "", []],
  ["docker build -t shop:dev .", "build", "", []],
  ["mvn test -Dtest=CartTest", "test", "", ["CartTest"]],
])("%j is a check", (line, kind, folder, selection) => {
  expect(readRuns(bash(line))[0].check).toEqual({ kind, folder, selection });
});

test.each([
  "git status",
  "npx prettier --write .",
  "npm run start:test",
  "tsc --version",
  "npm install test",
])("%j is no check", (line) => {
  expect(readRuns(bash(line))).toEqual([{ family: expect.any(String) }]);
});
