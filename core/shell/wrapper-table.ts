import { KUBECTL_VALUES } from "./subcommands";
import { defineTable } from "./tables";

/** How a program that runs another one takes its arguments. Option names are lists, as in `"-u --user"`. */
export interface Wrapper {
  /** Its options that take a value. */
  values?: string;
  /** Operands before the command: a duration, a host, a container. */
  skips?: number;
  /** Options that stand in for those operands. */
  replacesSkipped?: string;
  /** None of its own options follow those operands. */
  endsOptionsEarly?: boolean;
  /** Options whose value is a shell script. */
  script?: string;
  /** Options whose value is the folder to run in. */
  folder?: string;
  /** Options whose value is `NAME=value`, for the command's environment. */
  env?: string;
  /** With one of these options it runs nothing. */
  inert?: string;
  /** It joins its operands and hands them to a shell. */
  joins?: boolean;
  /** Options that make it do so. */
  shellMode?: string;
  /** Without a command, it starts a shell on its input. */
  opensShell?: boolean;
  /** The command comes only after one of these words. */
  after?: string;
  /** It has work of its own, beside running the command. */
  isAside?: boolean;
}

const CONTAINER_EXEC = "-e --env --env-file -u --user -w --workdir --detach-keys --index";

const CONTAINER_RUN = `${CONTAINER_EXEC} -v --volume --volumes-from --mount -p --publish --expose --name --network
  --net --network-alias --entrypoint -l --label --platform --pull --restart -m --memory --memory-swap --cpus -c
  --cpu-shares --gpus -h --hostname --add-host --cap-add --cap-drop --device --dns --ipc --pid --link --log-driver
  --log-opt --security-opt --shm-size --tmpfs --ulimit --userns --group-add --health-cmd --health-interval
  --health-retries --health-timeout --stop-signal --stop-timeout --sysctl --runtime --cidfile -a --attach`;

const UV_RUN = `--with --with-editable --with-requirements --from -p --python --package --project --directory --extra
  --group --only-group --no-group --env-file --index --index-url`;

export const findWrapper = defineTable<Wrapper>({
  sudo: {
    values:
      "-u --user -g --group -h --host -p --prompt -C --close-from -D --chdir -R --chroot -r --role -t --type -T -U",
    folder: "-D --chdir",
    inert: "-l --list -v --validate -K -e --edit",
    opensShell: true,
  },
  "doas, pkexec, run0": { values: "-u --user -C" },
  "gosu, su-exec, chroot, taskset, chrt, setarch": { skips: 1, values: "--userspec --groups" },
  "su, runuser": {
    values: "-c --command -s --shell -g -G -u --user",
    script: "-c --command",
    skips: 1,
    replacesSkipped: "-u --user",
    opensShell: true,
  },
  env: {
    values: "-u --unset -C --chdir -S --split-string -P",
    folder: "-C --chdir",
    script: "-S --split-string",
  },
  "cross-env, nohup, setsid, builtin, busybox, unbuffer, chronic, noglob, winpty, fakeroot, corepack": {},
  "proxychains, proxychains4, torsocks, tsocks, valgrind, spring": {},
  "microk8s, k3s, k0s": {},
  command: { inert: "-v -V" },
  exec: { values: "-a" },
  time: { values: "-f --format -o --output" },
  timeout: { values: "-s --signal -k --kill-after", skips: 1 },
  "nice, ionice": { values: "-n --adjustment -c --class --classdata" },
  stdbuf: { values: "-i -o -e" },
  caffeinate: { values: "-t -w" },
  "strace, ltrace": { values: "-e -o -p -s -u -E -P" },
  "xvfb-run": { values: "-s --server-args -n --server-num -e -f" },
  "systemd-run": { values: "-u --unit -p --property -E --setenv --uid --gid --working-directory" },
  nsenter: { values: "-t --target" },
  flock: { values: "-w --wait --timeout -E -c --command", script: "-c --command", skips: 1 },
  script: { values: "-c --command", script: "-c --command", skips: 1 },
  sshpass: { values: "-p -f -d -P" },
  wsl: { values: "-d --distribution -u --user --cd" },
  watch: { values: "-n --interval", joins: true },
  "cross-env-shell": { joins: true },
  ssh: {
    values: "-B -b -c -D -E -e -F -I -i -J -L -l -m -O -o -P -p -Q -R -S -W -w",
    inert: "-G -V -N",
    skips: 1,
    joins: true,
    opensShell: true,
  },
  "vagrant ssh": { values: "-c --command", script: "-c --command", skips: 1 },
  "fly ssh console": { values: "-C --command -a --app -u --user", script: "-C --command" },
  "gcloud compute ssh": { values: "--command --zone --project", script: "--command", skips: 1 },
  "aws ecs execute-command": {
    values: "--command --cluster --task --container --region --profile",
    script: "--command",
  },
  "heroku run": { values: "-a --app -r --remote -s --size -e --env", joins: true },
  "railway run": { values: "-s --service -e --environment" },
  "tmux new, tmux new-session, tmux new-window": {
    values: "-s -n -c -t -e -x -y",
    joins: true,
    isAside: true,
  },
  "tmux send-keys, tmux send": { values: "-t -N", joins: true, isAside: true },
  screen: { values: "-S -c -t -h", inert: "-X -r -x -l", isAside: true },
  "nix-shell": { values: "--run --command -p -A -I", script: "--run --command", skips: Infinity },

  "docker exec, docker container exec, docker compose exec": {
    values: CONTAINER_EXEC,
    env: "-e --env",
    skips: 1,
  },
  "docker run, docker container run, docker compose run": {
    values: CONTAINER_RUN,
    endsOptionsEarly: true,
    env: "-e --env",
    skips: 1,
  },
  "kubectl exec": {
    values: `${KUBECTL_VALUES} -c --container -f --filename --pod-running-timeout`,
    skips: 1,
  },
  "kubectl run, kubectl debug, lxc exec, incus exec, multipass exec": { after: "--" },

  "git submodule foreach": { joins: true, isAside: true },
  "git bisect run": { isAside: true },
  "git rebase": { values: "-x --exec --onto -s -X", script: "-x --exec", skips: Infinity, isAside: true },

  "npx, npm exec, npm x, pnpm dlx, yarn dlx, bun x": {
    values: "-p --package -c --call -w --workspace --prefix --registry",
    script: "-c --call",
  },
  "pnpm exec, yarn exec": {
    values: "-F --filter -C --dir",
    folder: "-C --dir",
    shellMode: "-c --shell-mode",
  },
  "yarn workspaces foreach": { after: "exec" },
  "nx exec": { after: "--" },
  "nix develop, nix shell": { after: "-c --command" },
  "devcontainer exec": { values: "--workspace-folder --config --container-id --id-label --remote-env" },
  "dotenv, env-cmd, dotenvx run": { values: "-e -f --file --env-file -v -c --environments" },
  "c8, nyc": { values: "-r --reporter -x --exclude -n --include" },
  "bundle exec, rbenv exec, pyenv exec, asdf exec, composer exec, volta run, devbox run": {},
  "uv run, uvx, uv tool run": { values: UV_RUN, folder: "--directory" },
  "poetry run, pipenv run, pdm run, hatch run, rye run, pixi run, pipx run": {
    values: "--spec -e --environment",
  },
  "conda run": { values: "-n --name -p --prefix --cwd", folder: "--cwd" },
  "coverage run": { values: "--source --rcfile --omit --include --data-file" },
  "direnv exec, rustup run, nvm exec": { skips: 1 },
  "aws-vault exec, doppler run, op run, infisical run, chamber exec, mise exec, mise x, fnm exec, lerna exec":
    {
      after: "--",
    },
});

/** The words that a longer key of the table starts with. */
export const leadsToWrapper = defineTable({
  "docker, docker container, docker compose, kubectl, lxc, incus, multipass, vagrant, heroku, railway, tmux": true,
  "fly, fly ssh, gcloud, gcloud compute, aws, aws ecs, git, git submodule, git bisect": true,
  "npm, pnpm, yarn, bun, lerna, dotenvx, bundle, rbenv, pyenv, asdf, composer, volta, devbox, uv, uv tool": true,
  "poetry, pipenv, pdm, hatch, rye, pixi, pipx, conda, coverage, direnv, rustup, nvm, aws-vault, doppler, op": true,
  "infisical, chamber, mise, fnm, yarn workspaces, nx, nix, devcontainer": true,
});

/** Packages' programs that `pnpm`, `yarn` and `bun` run by name, where any other name is a script. */
export const PACKAGE_PROGRAMS = `prisma rimraf del del-cli shx supabase cdk sst serverless wrangler drizzle-kit typeorm
  sequelize sequelize-cli knex mikro-orm vitest jest mocha ava playwright cypress tsc vue-tsc eslint prettier biome
  oxlint stylelint next vite turbo nx tsx ts-node node dotenv cross-env hookline`;
