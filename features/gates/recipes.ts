import type { Gate } from "@/core/policy";

/** Starting points for the editor. */
export const RECIPES: Record<string, Gate> = {
  "Format with Prettier": {
    id: "format",
    on: "edit",
    files: "**/*.{js,jsx,ts,tsx,css,json,md}",
    run: 'npx --no-install prettier --write "$FILE"',
  },
  "Format with Ruff": { id: "format-python", on: "edit", files: "**/*.py", run: 'ruff format "$FILE"' },
  "Format with gofmt": { id: "format-go", on: "edit", files: "**/*.go", run: 'gofmt -w "$FILE"' },
  "Scan sensitive files": {
    id: "security",
    on: "edit",
    files: ["src/auth/**", "**/*.sql"],
    run: 'semgrep scan --error --config .semgrep.yml "$FILE"',
  },
  "Lint before a commit": { id: "lint", on: "commit", run: "npm run lint" },
  "Test before a push": { id: "test-push", on: "push", run: "npm test", statusMessage: "Running the tests" },
  "Closing check": {
    id: "tests",
    on: "stop",
    run: "npm run typecheck && npm test",
    statusMessage: "Checking types and tests",
  },
  "One package of a monorepo": { id: "web-tests", on: "stop", cwd: "packages/web", run: "npm test" },
  "Ask a model if the work is done": {
    id: "done",
    on: "stop",
    prompt: "Is everything that the person asked for finished?",
  },
  "Hold the turn on a review": { id: "review", on: "subagent-stop", agent: "code-reviewer", review: true },
  "Recent commits as context": { id: "recent-work", on: "session-start", run: "git log --oneline -10" },
  "Brief on rules and fragile files": { id: "briefing", on: "session-start", brief: true },
};
