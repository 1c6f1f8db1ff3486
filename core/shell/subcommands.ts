import type { Command } from "./command";
import { readOptions, type Options } from "./options";
import { defineTable } from "./tables";
import type { Word } from "./word";

/** Programs that take the same arguments as a better-known one. */
const sameAs = defineTable({
  "podman, nerdctl, finch": "docker",
  "docker-compose, podman-compose": "docker compose",
  "oc, k, kubecolor": "kubectl",
  "tofu, terragrunt, tf": "terraform",
  flyctl: "fly",
  awslocal: "aws",
  "cdklocal, aws-cdk, cdktf": "cdk",
  sls: "serverless",
  "hookline.mjs": "hookline",
  nodejs: "node",
  "py, pypy, pypy3, ipython": "python",
  gmake: "make",
  gsed: "sed",
  "gawk, mawk, nawk": "awk",
  gfind: "find",
  grm: "rm",
  gtimeout: "timeout",
  fdfind: "fd",
  gradlew: "gradle",
  mvnw: "mvn",
  "py.test": "pytest",
  "django-admin, django-admin.py, django": "manage.py",
  "mamba, micromamba": "conda",
  "pnpx, bunx": "npx",
});

/** The name that the tables know a program by: `python3.12` is `python`, `podman` is `docker`. */
export function toolOf(program: string): string {
  return sameAs(program) ?? /^(python|pip|ruby|php|perl)[\d.]+$/.exec(program)?.[1] ?? program;
}

export const KUBECTL_VALUES = `-n --namespace --context --cluster --user --kubeconfig -s --server --token --as
  --as-group --request-timeout --cache-dir --certificate-authority --client-certificate --client-key -v`;

/** Options with a value that may stand before a tool's subcommand. */
export const globalValues = defineTable({
  git: "-C -c --git-dir --work-tree --namespace --config-env --attr-source",
  docker: "-H --host -c --context --config -l --log-level --tlscacert --tlscert --tlskey --connection --url",
  "docker compose":
    "-f --file -p --project-name --profile --env-file --project-directory --ansi --progress --parallel",
  kubectl: KUBECTL_VALUES,
  helm: "-n --namespace --kube-context --kubeconfig --kube-apiserver --kube-token --registry-config",
  helmfile: "-f --file -e --environment -n --namespace -l --selector --kube-context",
  terraform: "--working-dir --terragrunt-working-dir --config --terragrunt-config --queue-exclude-dir",
  pulumi: "-C --cwd -s --stack --color -v --verbose",
  cdk: "-a --app -c --context --profile -r --role-arn -o --output",
  aws: `--profile --region --output --endpoint-url --query --color --ca-bundle --cli-read-timeout
    --cli-connect-timeout --cli-binary-format`,
  gcloud:
    "--project --account --configuration --format --verbosity --impersonate-service-account --billing-project",
  gsutil: "-o -h -u -i",
  az: "--subscription -o --output --query",
  "gh, gh pr, gh repo, glab": "-R --repo",
  "heroku, fly": "-a --app -r --remote -c --config",
  doctl: "-t --access-token --context -o --output -c --config",
  supabase: "--workdir --profile -o --output",
  npm: "--prefix -C -w --workspace --registry --loglevel --cache --userconfig",
  pnpm: "-C --dir -F --filter --filter-prod --reporter --loglevel --workspace-concurrency",
  "yarn, bun": "--cwd -F --filter",
  "uv, poetry, pdm": "--directory -C --project -P -p --python --cache-dir --config-file",
  pip: "--python --proxy --cache-dir --log",
  cargo: "-C --color --config -Z",
  go: "-C",
  make: "-C --directory -f --file --makefile -I --include-dir -o -W",
  just: "-f --justfile -d --working-directory --dotenv-path",
  task: "-d --dir -t --taskfile",
  mvn: "-f --file -pl --projects -P --activate-profiles -s --settings -T --threads -rf --resume-from",
  gradle:
    "-p --project-dir -b --build-file -x --exclude-task --tests --console --warning-mode -I --init-script",
  "alembic, flask": "-c --config -n --name -x -A --app -e --env-file",
  systemctl: "-H --host -M --machine -t --type",
});

export interface Subcommand {
  /** The options before it. */
  options: Options;
  /** Empty where there is none. */
  verb: string;
  rest: Word[];
}

/** Splits `-C dir push -f` into git's own options, `push`, and the rest. */
export function readSubcommand(tool: string, args: readonly Word[]): Subcommand {
  const own = tool === "cargo" && args[0]?.text.startsWith("+") ? args.slice(1) : args;
  const options = readOptions(own, {
    values: globalValues(tool),
    hasLongSingleDash: tool === "terraform" || tool === "mvn",
    stopsAtOperand: true,
  });
  const [verb, ...rest] = options.operands;
  return { options, verb: verb?.text ?? "", rest };
}

/** `--help` anywhere before `--` prints the manual and does nothing else. */
export function asksForHelp({ args }: Command): boolean {
  const flag = args.find(({ text }) => text === "--" || text === "--help" || text === "-help");
  return flag !== undefined && flag.text !== "--";
}
