import { join } from "node:path";
import { displayPath } from "@/core/paths";
import { suggestSpelling } from "@/core/policy/suggest";
import { PERMISSION_LISTS } from "@/core/settings";
import { CLIENT_EVENTS, type Handler } from "@/core/settings/load-settings";
import { attempt } from "../errors";
import { statOf } from "../machine/files";
import { placeAt } from "../project/place";
import { checkCommand } from "./check-command";
import { type ClientSettings, isOurs, type ScopeFile } from "./client-settings";
import { fault, type Finding, found, warning } from "./finding";

const TOOLS = ["Bash", "Read", "Edit", "Write", "Glob", "Grep", "WebFetch", "WebSearch", "NotebookEdit"];

/** The silent mistakes in every hook and permission that applies here. Nothing of the team's is run. */
export function checkTeamSettings(root: string, settings: ClientSettings): Finding[] {
  const place = placeAt(root, root, process.env.TMPDIR);
  const variables = settings.files.flatMap(({ values }) => Object.keys(values.env ?? {}));
  return settings.files
    .filter(({ scope }) => scope !== "managed")
    .flatMap((file) => {
      const locate = (at: string) => (finding: Finding) => ({
        ...finding,
        message: `${displayPath(file.path, place)}${at}: ${finding.message}`,
      });
      return [
        ...[...checkEntries(file), ...checkPermissions(root, file)].map(locate("")),
        ...file.handlers.flatMap((handler) =>
          [
            ...checkHandler(handler),
            ...(handler.type === "command" ? checkCommand(handler, { place, file, variables }) : []),
          ].map(locate(`, ${handler.at}`)),
        ),
      ];
    });
}

function checkEntries({ skipped, strayKeys }: ScopeFile): Finding[] {
  const lowerCase = CLIENT_EVENTS.map((event) => event.toLowerCase());
  return [
    ...skipped.map((mistake) => fault("entry-skipped", `A hook is skipped until you mend this: ${mistake}.`)),
    ...strayKeys.map((key) => {
      const meant = CLIENT_EVENTS.find((event) =>
        suggestSpelling(key, lowerCase).includes(`"${event.toLowerCase()}"`),
      );
      const sentence = `"${key}" is no event of Claude Code 2.1, so its hooks never run.`;
      return meant
        ? fault("unknown-event", `${sentence} Did you mean "${meant}"?`)
        : warning("unknown-event", `${sentence} Remove it, unless a newer version has it.`);
    }),
  ];
}

function checkHandler(handler: Handler): Finding[] {
  const { type, event, matcher, timeout = 0 } = handler;
  const better = matcher && /^P(?:reTool|ostToolUse|ermission)/.test(event) && mendMatcher(matcher);
  return found(
    better && fault("dead-matcher", `The matcher "${matcher}" matches no tool's name. ${better}`),
    // An hour or a day in seconds is no multiple of 500.
    timeout >= 1000 &&
      timeout % 500 === 0 &&
      !isOurs(handler) &&
      warning(
        "timeout-in-ms",
        `"timeout" is in seconds, so a hang lasts ${Math.round(timeout / 60)} minutes. Did you mean ${timeout / 1000}?`,
      ),
    type === "http" &&
      event === "SessionStart" &&
      fault("http-at-start", "An http hook does not fire on SessionStart. Use a command that calls curl."),
  );
}

/** Advice for a matcher that can match nothing. */
function mendMatcher(matcher: string): string | undefined {
  const names = matcher.split(/[|,]/);
  const recased = names.map((name) => TOOLS.find((tool) => tool.toLowerCase() === name) ?? name).join("|");
  if (!names.some((name) => TOOLS.includes(name)) && recased !== names.join("|"))
    return `Write "${recased}".`;
  const pattern = attempt(() => new RegExp(matcher));
  const tool = TOOLS.find((name) => matcher.startsWith(`${name}(`));
  if (tool && !TOOLS.some((name) => pattern?.test(name)))
    return `Write "${tool}", and give the handler "if": ${JSON.stringify(matcher)}.`;
  return pattern || matcher === "*" ? undefined : "It must be a regular expression, such as mcp__.*";
}

function checkPermissions(root: string, { values }: ScopeFile): Finding[] {
  return PERMISSION_LISTS.flatMap((list) => {
    const entries = values.permissions?.[list] ?? [];
    return entries.flatMap((entry) => {
      const [, tool, path] =
        /^(Read|Edit|Write|MultiEdit|NotebookEdit|Glob)\((.*[^*].*)\)$/.exec(String(entry)) ?? [];
      if (!tool || !path) return [];
      const working = `${tool === "Glob" || tool === "Read" ? "Read" : "Edit"}(${path})`;
      const top = /^\/(etc|home|root|usr|Users)\//.exec(path)?.[1];
      return found(
        !entries.some((other) => String(other).replace("(./", "(") === working.replace("(./", "(")) &&
          (list === "allow" ? warning : fault)(
            "dead-permission",
            `${tool}(${path}) in permissions.${list} does nothing. Write ${working}.`,
          ),
        top &&
          !statOf(join(root, top)) &&
          !entries.includes(working.replace("(", "(/")) &&
          warning(
            "relative-permission",
            `One slash does not make ${tool}(${path}) absolute. Write ${working.replace("(", "(/")}.`,
          ),
      );
    });
  });
}
