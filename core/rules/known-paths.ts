import type { Touch } from "../calls/call";
import { baseName, compileWildcard, isInRepo, pathBelow, resolvePath, type Place } from "../paths";
import { ELLIPSIS, isAmong, UNKNOWN } from "../shell";

/** Built-in rules ignore case in paths, because the usual disks of macOS and Windows do. */
export function segmentsOf({ path }: Touch): string[] {
  return path.toLowerCase().split("/");
}

export function nameOf({ path }: Touch): string {
  return baseName(path).toLowerCase();
}

/** A glob such as `*` or `*product*` could match `.env.production` too, but is no sign of it. */
function isEnvGlob(glob: string): boolean {
  return /^\.|env/.test(glob) && [".env", ".env.local", ".env.production"].some(compileWildcard(glob));
}

export function isTemplate(name: string): boolean {
  return /\.(?:example|sample|template|tmpl|tpl|dist|schema)(?:\.\w+)?$/.test(name);
}

export function isEnvFile(touch: Touch): boolean {
  const name = nameOf(touch);
  if (isTemplate(name) || /\.(?:[cm]?[jt]s|md)$/.test(name)) return false;
  return /^\.env(?:\.|$)/.test(name) || (touch.isGlob && isEnvGlob(name));
}

const LOCKFILES = `package-lock.json npm-shrinkwrap.json pnpm-lock.yaml bun.lockb go.sum go.work.sum packages.lock.json
  package.resolved cartfile.resolved .terraform.lock.hcl pylock.toml conda-lock.yml gradle.lockfile module.bazel.lock
  cabal.project.freeze yarn.lock bun.lock deno.lock cargo.lock gemfile.lock gems.locked poetry.lock pipfile.lock uv.lock
  pdm.lock pixi.lock composer.lock mix.lock pubspec.lock podfile.lock flake.lock chart.lock paket.lock renv.lock
  conan.lock gopkg.lock glide.lock rebar.lock shard.lock stack.yaml.lock berksfile.lock brewfile.lock.json
  requirements.lock requirements-dev.lock buf.lock devbox.lock mise.lock nimble.lock symfony.lock`;

export function isLockfile(touch: Touch): boolean {
  const name = nameOf(touch);
  return (
    isAmong(name, LOCKFILES) ||
    name.endsWith(".lockfile") ||
    (touch.isGlob && /^\*.*lock(?:\.\w+)?$/.test(name))
  );
}

const REGENERABLE = `node_modules dist build out .next coverage target __pycache__ .venv tmp .turbo .nuxt .output
  .svelte-kit .astro .vite .angular .docusaurus .nyc_output storybook-static playwright-report test-results venv .tox
  .nox htmlcov .gradle .dart_tool`;

/** A folder that a build or an install makes again, or anything in one, inside the project. */
export function isRegenerable(touch: Touch): boolean {
  if (!isInRepo(touch.path) || touch.path.startsWith(ELLIPSIS)) return false;
  return segmentsOf(touch).some((name) => isAmong(name, REGENERABLE) || /^\..*cache$|\.egg-info$/.test(name));
}

const TEMP_FOLDER =
  /^(?:\/private)?(?:\/tmp|\/var\/tmp|\/var\/folders\/.+?\/T)\/|^[A-Z]:\/(?:.+\/AppData\/Local|Windows)\/Temp\//i;

/** Something of its own below a temporary folder. A project or a home that lies there is not temporary. */
export function isTemporary({ absolute, path }: Touch, place: Place): boolean {
  const inTmpdir = place.tmpdir ? pathBelow(place.tmpdir, absolute, place) : undefined;
  const below = inTmpdir ?? (TEMP_FOLDER.test(absolute) ? absolute.replace(TEMP_FOLDER, "") : "");
  const first = below.replace(/^\*\*\//, "").split("/", 1)[0] ?? "";
  if (first.replaceAll(UNKNOWN, "").replace(/[*?.]/g, "") === "") return false;

  const isInHome =
    path.startsWith("~") && pathBelow(place.home, absolute.slice(0, -below.length), place) === undefined;
  const holds = (folder: string) => pathBelow(absolute, resolvePath(folder, place), place) !== undefined;
  return (
    !(isInRepo(path) && !path.startsWith(ELLIPSIS)) && !isInHome && !holds(place.root) && !holds(place.home)
  );
}

/** The path below Hookline's private folder, if it lies there. */
export function belowStateDir({ absolute }: Touch, place: Place): string | undefined {
  return place.stateDir ? pathBelow(place.stateDir, absolute, place) : undefined;
}
