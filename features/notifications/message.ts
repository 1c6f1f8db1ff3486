import { formatCount } from "@/ui/format";
import { type Format, type Topic, TOPICS } from "./topics";

/** One thing that happened. */
export interface NoticeContent {
  /** Plain text for a chat. */
  lines: string[];
  /** The page that shows it. */
  path: string;
  /** The same facts, for a program. */
  data: object;
}

export interface Message {
  id: string;
  type: Topic | "test";
  title: string;
  origin: string;
  path: string;
  /** How many notices it stands for. A long burst has more than `items` holds. */
  count: number;
  items: NoticeContent[];
}

const MAX_LINES = 10;
const MAX_LINE_LENGTH = 300;
const SLACK_MAX_TEXT = 3000;
const DISCORD_MAX_CONTENT = 2000;
const DISCORD_SUPPRESS_EMBEDS = 1 << 2;
/** Kept free for the line that counts what was left out. */
const REMAINDER_LENGTH = 30;

export function collapse(topic: Topic, count: number, items: NoticeContent[]) {
  const { one, several, listPath } = TOPICS[topic];
  const [path = listPath, other] = new Set(items.map((item) => item.path));
  return {
    type: topic,
    title: count === 1 ? one : several.replace("N", formatCount(count)),
    path: other ? listPath : path,
    count,
    items,
  };
}

export const BODIES: Record<Format, (message: Message) => object> = {
  slack(message) {
    const { title, origin, path } = message;
    const text = listLines(message, escapeForSlack, SLACK_MAX_TEXT);
    const heading = `*<${escapeForSlack(origin + path)}|${title}>*`;
    return {
      // Beside blocks, `text` is what a push notification shows.
      text: `${title}\n${text}`,
      mrkdwn: false,
      unfurl_links: false,
      blocks: [
        { type: "section", text: { type: "mrkdwn", text: heading, verbatim: true } },
        { type: "section", text: { type: "plain_text", text, emoji: false } },
      ],
    };
  },

  discord(message) {
    const frame = (text: string) =>
      `**${message.title}**\n\`\`\`\n${text}\n\`\`\`\n<${message.origin}${message.path}>`;
    // In a code block nothing is markup but its end, which a zero-width space after each backtick rules out.
    const escape = (line: string) => line.replaceAll("`", "`\u200B");
    return {
      content: frame(listLines(message, escape, DISCORD_MAX_CONTENT - frame("").length)),
      allowed_mentions: { parse: [] },
      flags: DISCORD_SUPPRESS_EMBEDS,
    };
  },

  generic: ({ type, title, origin, path, count, items }) => ({
    type,
    title,
    url: origin + path,
    count,
    data: items.map((item) => ({ ...item.data, text: item.lines.join("\n"), url: origin + item.path })),
  }),
};

function escapeForSlack(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}

/** Equal lines once, with their number, and as many as fit. */
function listLines({ items, count }: Message, escape: (line: string) => string, maxLength: number): string {
  const lines = items.flatMap((item) => item.lines).map(toOneLine);
  const shown: string[] = [];
  let leftOut = count - items.length;
  for (const line of new Set(lines)) {
    const times = lines.filter((each) => each === line).length;
    const next = escape(times > 1 ? `${times} × ${line}` : line);
    const fits = [...shown, next].join("\n").length <= maxLength - REMAINDER_LENGTH;
    if (fits && shown.length < MAX_LINES) shown.push(next);
    else leftOut += times;
  }
  return [...shown, ...(leftOut > 0 ? [`and ${formatCount(leftOut)} more`] : [])].join("\n");
}

/** A line break or a change of direction would let one notice pass for another. */
function toOneLine(text: string): string {
  const line = text.replace(/[\s\p{Cc}\p{Bidi_Control}]+/gu, " ").trim();
  return (line.length > MAX_LINE_LENGTH ? `${line.slice(0, MAX_LINE_LENGTH)}…` : line).toWellFormed();
}
