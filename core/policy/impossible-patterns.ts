import { listPatterns, MATCHERS, type RuleMatchers } from "./schema";

const PATH = {
  // A backslash before a letter escapes nothing, so it was meant to part folders.
  mistake: /\\\w|(?:^|\/)\.\.(?:\/|$)|^[!\s]|\s$|^\$(?:HOME|CLAUDE_PROJECT_DIR)\/|^(?:Read|Edit|Write)\(/,
  advice:
    'Write a path from the repository\'s root, "~/" or "/", with forward slashes and no "..", "!", outer space, variable or Edit(…).',
};

const MISTAKES = {
  command: {
    mistake: /^Bash\(|^\w+=|\s(?:\|\|?|&&|>>?)\s/,
    advice: "Write one program and its arguments, with no pipe, list, redirect, variable or Bash(…).",
  },
  read: PATH,
  write: PATH,
  tool: { mistake: /[(|\s]/, advice: "Write a tool's name alone, or a list of names." },
};

/** What is wrong with each pattern that reads well but would silently match nothing. */
export function listImpossiblePatterns(matchers: RuleMatchers): string[] {
  return MATCHERS.flatMap((name) =>
    listPatterns(matchers[name])
      .filter((pattern) => MISTAKES[name].mistake.test(pattern.replace(/\\\\|"[^"]*"|'[^']*'/g, "_")))
      .map((pattern) => `"${name}" ${JSON.stringify(pattern)} can never match. ${MISTAKES[name].advice}`),
  );
}
