import { defineTable } from "../shell";

/** Programs whose first operand is a subcommand, a target or a task. */
export const HAS_SUBCOMMANDS = `git gh glab npm pnpm yarn bun deno nx turbo lerna next vite astro nuxt nuxi ng expo
  playwright cypress biome prisma drizzle-kit supabase wrangler vercel netlify firebase pip pipx uv poetry pdm pipenv
  hatch conda ruff manage.py alembic flask pre-commit coverage go golangci-lint cargo rustup mvn gradle sbt bazel bundle
  gem rails rake dotnet composer artisan mix swift flutter dart zig make just task docker kubectl helm terraform
  pulumi cdk serverless aws gcloud az gsutil heroku fly apt apt-get dnf yum apk brew systemctl hookline`;

/** Subcommands that have their own. */
export const HAS_SECOND_LEVEL = new RegExp(
  `^(?:${[
    "git (?:stash|worktree|submodule|remote|bisect|lfs)",
    "docker (?:compose|volume|network|image|container|system|builder|buildx)",
    "(?:gh|glab) (?:pr|mr|issue|repo|run|release|workflow|auth|secret|gist)",
    "(?:aws|az|gcloud) \\S+",
    "kubectl (?:rollout|config)",
    "go (?:mod|work|tool)",
    "prisma (?:migrate|db)",
    "supabase (?:db|migration|functions)",
    "uv (?:pip|tool|python)",
    "dotnet (?:ef|tool)",
    "terraform (?:state|workspace)",
    "deno task",
  ].join("|")})$`,
);

/** The family's name for a program, where it differs. Podman, OpenTofu and the like keep their own. */
export const FOLDED_TOOLS = "python pip node pytest gradle mvn make manage.py hookline";

/** Other spellings of a family. */
export const findSpelling = defineTable({
  "npm t, npm tst, npm run test": "npm test",
  "npm run start": "npm start",
  "npm i, npm in, npm add, npm isntall": "npm install",
  "npm clean-install, npm ic": "npm ci",
  "npm rm, npm remove, npm un, npm r": "npm uninstall",
  "npm up, npm upgrade": "npm update",
  "npm list, npm ll, npm la": "npm ls",
  "npm info, npm show, npm v": "npm view",
  "pnpm t, pnpm tst": "pnpm test",
  "pnpm i": "pnpm install",
  "pnpm rm, pnpm uninstall, pnpm un": "pnpm remove",
  "pnpm up, pnpm upgrade": "pnpm update",
  yarn: "yarn install",
  "bun i": "bun install",
  "bun a": "bun add",
  "bun rm": "bun remove",
  "cargo t": "cargo test",
  "cargo b": "cargo build",
  "cargo c": "cargo check",
  "cargo r": "cargo run",
  "cargo d": "cargo doc",
  bundle: "bundle install",
  "rails t": "rails test",
  "rails s": "rails server",
  "rails c": "rails console",
  "rails g": "rails generate",
  "composer i": "composer install",
  "docker container ls, docker container list, docker container ps": "docker ps",
  "docker image ls, docker image list": "docker images",
  "docker image build, docker buildx build": "docker build",
  "docker container rm": "docker rm",
  "docker container logs": "docker logs",
  "docker container stop": "docker stop",
  "docker image rm": "docker rmi",
  "git stash push, git stash save": "git stash",
});

/** What pnpm and yarn do themselves. Any other name is a script, with or without `run`. */
export const PACKAGE_MANAGER_VERBS = `add install i remove rm update up upgrade link unlink list ls why outdated audit
  publish pack init create exec dlx config prune rebuild deploy version info`;

/** Commands that set the scene. They are a run only where a line has nothing else. */
export const SCENERY = `cd pushd popd export unset set declare local readonly typeset source . echo printf true false :
  sleep wait exit return break continue shift trap read test [ alias ulimit umask shopt nvm`;

/** Of those, the ones that are not taken for the cause when a line fails. */
export const RARELY_FAILS =
  "cd pushd popd export unset set declare local echo printf true : sleep mkdir source . nvm";

/** After a pipe, these only shape another command's output. */
export const FILTERS = `head tail grep egrep fgrep rg sed awk cut sort uniq wc tr tee cat less more column jq yq nl fold
  fmt paste rev tac ts xargs strings base64 xxd bat json.tool`;
