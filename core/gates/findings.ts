import { SEVERITIES, type Severity } from "../events/schema";
import { cutTo } from "./excerpt";

export type Findings = Record<Severity, string[]>;

const MAX_REVIEW_LENGTH = 200_000;
const MAX_FINDING_LENGTH = 400;

export const REVIEW_FORMAT =
  'End your review with its findings, one to a line, each starting with "Critical:", "Warning:" or "Suggestion:" and naming its file and line. Critical is what must be fixed before the work is done. If there is nothing, say "No findings."';

/** A severity as a label: alone on its line as a heading, or before a finding. */
const LABEL =
  /^(?:severity:? *)?(critical|warning|suggestion)s?(?: (?:issues?|findings?|problems?))?(?: ?#?\d+)? ?(?:\([^)]*\) ?)?(?:$|[:\])|–—]|- )[ :–—-]*(.*)/i;
const NOTHING =
  /^\W*(?:(?:none|nothing|n\/a|0)(?: (?:found|identified|remain(?:s|ing)?|left|noted|to report))?(?:\W*$|[.,;] | [–—-] )|no (?:(?:new|open|other|remaining|critical) )*(?:issues?|findings?|problems?|warnings?|suggestions?)\b|$)/i;
const ITEM = /^ ?(?:[-*+•]|\d+[.)]) /;

/** Reads a review that labels each finding, or lists them under a heading for each severity. */
export function readFindings(review: string): Findings {
  const findings: Findings = { critical: [], warning: [], suggestion: [] };
  /** `level` is a Markdown heading's, and deeper headings under it are findings. */
  let section: { severity: Severity; level: number; isEmpty: boolean; hasHeadings?: boolean } | undefined;
  const add = (severity: Severity, text: string) => {
    // A bare number is a tally of findings that are listed elsewhere.
    if (!NOTHING.test(text) && !/^\d+\W*(?:$|warning|suggestion)/i.test(text))
      findings[severity].push(cutTo(MAX_FINDING_LENGTH, text));
  };

  const prose = review.slice(-MAX_REVIEW_LENGTH).replace(/^ *```[^]*?^ *```/gm, "");
  for (const line of prose.split(/\r?\n/)) {
    const text = line.replace(/\*\*|^\s*(?:#+|[-*+•]|\d+[.)]) /g, "").trim();
    if (!/[\p{L}\p{N}]/u.test(text)) continue;
    const level = /^#+(?= )/.exec(line)?.[0].length;
    const [, name, rest = ""] = LABEL.exec(text.replace(/^[^\p{L}]+/u, "")) ?? [];
    const severity = SEVERITIES.find((each) => each === name?.toLowerCase());
    if (severity && rest) {
      add(severity, rest);
      section = undefined;
    } else if (severity) section = { severity, level: level ?? Infinity, isEmpty: true };
    else if (!section) continue;
    else if (
      level
        ? level <= section.level
        : !section.isEmpty && !section.hasHeadings && /^(?:\*\*[^*]+\*\*:?|\w[^.]*:)$/.test(line)
    )
      section = undefined;
    else if (level || section.isEmpty || (ITEM.test(line) && !section.hasHeadings)) {
      add(section.severity, text);
      section.isEmpty = false;
      section.hasHeadings ||= level !== undefined;
    }
  }
  return findings;
}

const ALL_CLEAR =
  /\bno (?:\w+ ){0,2}(?:issues?|findings?|problems?|concerns?)\b|\b(?:lgtm|looks good)\b|^\W*critical\W*(?:\w+\W+)?(?:none|0)\b/im;

/** Whether a review labels a finding or says that it has none. Other prose, such as "it is still there", clears nothing. */
export const isConclusive = (review: string, findings: Findings): boolean =>
  Object.values(findings).flat().length > 0 || ALL_CLEAR.test(review.slice(-MAX_REVIEW_LENGTH));

export function countFindings({ critical, warning, suggestion }: Findings): Record<Severity, number> {
  return { critical: critical.length, warning: warning.length, suggestion: suggestion.length };
}
