export const POLICY = ".claude/hookline/policy.json";
export const SETTINGS = ".claude/settings.json";
export const BUNDLE = ".claude/hookline/hookline.mjs";
export const FORCE_PUSH = "git push --force origin main";
export const ONE_SHOT = { env: { HOOKLINE_RESIDENT: "0" } };
