/** Settings, each with what Claude Code 2.1.358 was seen to make of it. */

export const command = (text = "true", fields: object = {}) => ({
  type: "command",
  command: text,
  ...fields,
});

export const hookOn = (event: string, handler: unknown, group: object = {}) => ({
  hooks: { [event]: [{ ...group, hooks: [handler] }] },
});

/** `void`: the whole file is ignored. `skipped`: only the entry is. */
export const OBSERVED: [name: string, settings: object, outcome: "void" | "skipped" | "loads"][] = [
  ["a PreToolUse handler with no type", hookOn("PreToolUse", { command: "true" }), "void"],
  ["a PermissionRequest handler with no type", hookOn("PermissionRequest", { command: "true" }), "void"],
  [
    "a PreSkillShellCommand handler with no type",
    hookOn("PreSkillShellCommand", { command: "true" }),
    "void",
  ],
  ["a PostToolUse handler with no type", hookOn("PostToolUse", { command: "true" }), "skipped"],
  ["a Stop handler with no type", hookOn("Stop", { command: "true" }), "skipped"],
  ["an unknown type", hookOn("PreToolUse", command("true", { type: "shell" })), "void"],
  ["a timeout as text", hookOn("PreToolUse", command("true", { timeout: "5" })), "void"],
  ["a timeout of 0", hookOn("PreToolUse", command("true", { timeout: 0 })), "void"],
  ["an unknown key in a handler", hookOn("PreToolUse", command("true", { description: "x" })), "loads"],
  ["an empty command", hookOn("PreToolUse", command("")), "loads"],
  ["a handler outside a group", { hooks: { PreToolUse: [command()] } }, "void"],
  ["the same on PostToolUse", { hooks: { PostToolUse: [command()] } }, "skipped"],
  ["a list as matcher", hookOn("PreToolUse", command(), { matcher: ["Bash"] }), "void"],
  ["null as matcher", hookOn("PreToolUse", command(), { matcher: null }), "void"],
  ["a group outside a list", { hooks: { PreToolUse: { hooks: [command()] } } }, "void"],
  ["null as an event's list", { hooks: { PreToolUse: null } }, "skipped"],
  ["an empty group", { hooks: { PreToolUse: [{ hooks: [] }] } }, "loads"],
  ["an http handler with no address", hookOn("PostToolUse", { type: "http" }), "skipped"],
  ["PreToolUse outside hooks", hookOn("PreToolUse", command()).hooks, "void"],
  ["PreToolUse a level too deep", { hooks: { Foo: hookOn("PreToolUse", command()).hooks } }, "void"],
  ["a switch as text", { disableAllHooks: "false" }, "void"],
  ["a deny entry outside a list", { permissions: { deny: "Bash(rm *)" } }, "void"],
  ["an unknown mode", { permissions: { defaultMode: "yolo" } }, "void"],
  ["null as model", { model: null }, "void"],
  ["a list as env", { env: [] }, "void"],
  ["numbers and null in env", { env: { A: 1, B: true, C: null } }, "loads"],
  ["a cleanup period of 0", { cleanupPeriodDays: 0 }, "void"],
];
