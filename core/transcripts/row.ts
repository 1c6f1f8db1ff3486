type Fields = Partial<Record<string, unknown>>;

const MAX_TIMESTAMP = Date.UTC(9999, 0);

// Clients add and change fields between versions, so a field of another type counts as absent.
const text = (value: unknown) => (typeof value === "string" && value !== "" ? value : undefined);
const flag = (value: unknown) => (typeof value === "boolean" ? value : undefined);
const fields = (value: unknown): Fields | undefined =>
  typeof value === "object" && value ? value : undefined;

function toBlock(value: unknown) {
  const block = fields(value) ?? {};
  return {
    type: text(block.type),
    text: text(block.text),
    id: text(block.id),
    name: text(block.name),
    input: block.input,
    tool_use_id: text(block.tool_use_id),
    content: block.content,
    is_error: flag(block.is_error),
  };
}

function toBlocks(content: unknown): Block[] {
  if (typeof content === "string") return [toBlock({ type: "text", text: content })];
  return Array.isArray(content) ? content.map(toBlock) : [];
}

/** Not a schema, whose checks took as long as parsing the JSON. */
function toRow(type: "user" | "assistant", row: Fields) {
  const [sessionId, cwd, message] = [text(row.sessionId), text(row.cwd), fields(row.message)];
  const timestamp = Date.parse(text(row.timestamp) ?? "");
  if (!sessionId || !cwd || !message || !(timestamp >= 0 && timestamp <= MAX_TIMESTAMP)) return undefined;
  const permission = fields(row.permissionDecision);
  return {
    type,
    timestamp,
    sessionId,
    cwd,
    gitBranch: text(row.gitBranch),
    version: text(row.version),
    agentId: text(row.agentId),
    promptId: text(row.promptId),
    /** On a prompt. A fork gives the rows that it copies its own `promptId`, but leaves this one alone. */
    turnPromptId: text(row.turnPromptId),
    permissionMode: text(row.permissionMode),
    isSidechain: flag(row.isSidechain),
    isMeta: flag(row.isMeta),
    isCompactSummary: flag(row.isCompactSummary),
    isApiErrorMessage: flag(row.isApiErrorMessage),
    permissionDecision: permission && { decision: text(permission.decision) },
    toolDenialKind: text(row.toolDenialKind),
    toolUseResult: row.toolUseResult,
    message: {
      id: text(message.id),
      model: text(message.model),
      stop_reason: text(message.stop_reason),
      usage: message.usage,
      content: toBlocks(message.content),
    },
  };
}

export type Block = ReturnType<typeof toBlock>;
/** The fields of a transcript's message row that Hookline reads. */
export type Row = NonNullable<ReturnType<typeof toRow>>;

/** Reads one line. `other` is any row that is not a message, and `damaged` a line that cannot be read. */
export function readRow(line: string): Row | "other" | "damaged" {
  const json = line.trim();
  // Half of a transcript is rows of other types, and parsing them would be wasted.
  if (json.endsWith("}") && !/"type"\s*:\s*"(?:user|assistant)"/.test(json)) return "other";
  try {
    const row = fields(JSON.parse(json));
    return row?.type === "user" || row?.type === "assistant" ? (toRow(row.type, row) ?? "damaged") : "other";
  } catch {
    return "damaged";
  }
}

/** Whether a prompt is one that a fork copied from its parent. */
export function isCopiedPrompt({ promptId, turnPromptId }: Row): boolean {
  return turnPromptId !== undefined && turnPromptId !== promptId;
}
