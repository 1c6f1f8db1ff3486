import { formatPolicy, parsePolicy, type Policy, type PolicyReading } from "@/core/policy";
import { digest } from "@/core/claude-code";
import { JsonDocument } from "@/core/settings";
import { attempt } from "../errors";
import { isEditable, readText, writePrivate, writeShared } from "../machine/files";
import { privatePath } from "../machine/private-folder";
import { installPaths } from "../project/install-paths";

interface PolicyFile extends PolicyReading {
  path: string;
  text: string;
}

export function readPolicyFile(root: string): PolicyFile | undefined {
  const path = installPaths(root).policy;
  const text = readText(path);
  return text === undefined ? undefined : { path, text, ...parsePolicy(text) };
}

/** For commands that change the policy: rewriting one with mistakes would drop the rules that hold them. */
export function readSoundPolicy(root: string): Policy | undefined {
  const file = readPolicyFile(root);
  if (file && !isEditable(file.path)) throw new Error(`Save ${file.path} as UTF-8 first.`);
  if (file && (!file.policy || file.problems.length > 0)) {
    throw new Error([`Mend ${file.path} first:`, ...file.problems].join("\n  "));
  }
  return file?.policy;
}

/** Writes a policy. A file that someone has formatted or commented by hand is changed only where it differs. */
export function updatePolicyFile(root: string, next: Policy): { isRewritten: boolean } {
  const file = readPolicyFile(root);
  const isHandWritten = file?.policy !== undefined && file.text !== formatPolicy(file.policy);
  const edited = isHandWritten ? attempt(() => editInPlace(file, next)) : undefined;
  writeShared(installPaths(root).policy, edited ?? formatPolicy(next));
  return { isRewritten: isHandWritten && edited === undefined };
}

/** Keeps a copy of a policy that is about to go, and gives its path. */
export function backUpPolicy({ text }: PolicyFile): string {
  const path = privatePath("replaced", `policy-${digest(text).slice(0, 8)}.json`);
  writePrivate(path, text);
  return path;
}

/** Handles a new server, version, stage, last rule or last gate. Undefined where more than that differs. */
function editInPlace({ text, policy }: PolicyFile, next: Policy): string | undefined {
  const document = new JsonDocument(text, { allowTrailingComma: true });
  const set = (parent: (string | number)[], key: string, value: unknown) => {
    const current = document.get([...parent, key]);
    if (value === undefined || value === current) return;
    if (current === undefined) document.append(parent, value, key);
    else document.replaceSource([...parent, key], JSON.stringify(value));
  };
  set([], "server", next.server);
  set([], "version", next.version);
  for (const [index, rule] of next.rules.entries()) {
    if (policy?.rules[index]) set(["rules", index], "stage", rule.stage);
    else document.append(["rules"], rule);
  }
  if (next.gates && !policy?.gates) document.append([], [], "gates");
  for (const [index, gate] of (next.gates ?? []).entries()) {
    if (policy?.gates?.[index]) set(["gates", index], "stage", gate.stage);
    else document.append(["gates"], gate);
  }
  const result = parsePolicy(document.text);
  const isRight =
    result.policy && result.problems.length === 0 && formatPolicy(result.policy) === formatPolicy(next);
  return isRight ? document.text : undefined;
}
