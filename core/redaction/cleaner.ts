import { EVENT_LIMITS } from "../events/schema";
import { findSecrets, redact, redactArguments, redactId } from "./redact";
import { type FindSpans, REDACTED } from "./values";

const MAX_ECHOED_SECRETS = 50;

/** Cleans the texts of one event, and notes whether any had to be cut. */
export class Cleaner {
  isCut = false;
  /** The command line's secrets. Expanded variables and error output repeat them with nothing to mark them. */
  private readonly secrets: string[] = [];
  private readonly isLineClean: boolean;

  constructor(
    private readonly target: string,
    private readonly findOwn: FindSpans | undefined,
  ) {
    const spans = findSecrets(target);
    this.isLineClean = spans.length === 0 && !findOwn;
    if (spans.length === 0) return;
    this.secrets = [...new Set(spans.map(({ start, end }) => target.slice(start, end)))]
      .filter((secret) => !REDACTED.includes(secret))
      .slice(0, MAX_ECHOED_SECRETS);
  }

  id(text: string): string {
    return this.fit(redactId(text), EVENT_LIMITS.name);
  }

  /** A name that other records refer to, such as a repository's or a rule's. The team's patterns leave it alone. */
  label(text: string, maxLength: number = EVENT_LIMITS.name): string {
    return this.fit(redact(text), maxLength);
  }

  line(): string {
    return this.fit(this.isLineClean ? this.target : redact(this.target, this.findOwn), EVENT_LIMITS.command);
  }

  text(text: string, maxLength: number = EVENT_LIMITS.path): string {
    return this.fit(redact(this.hideEchoes(text), this.findOwn), maxLength);
  }

  name(text: string): string {
    return this.text(text, EVENT_LIMITS.name);
  }

  texts(texts: string[], maxLength?: number): string[] {
    return this.shorten(texts).map((text) => this.text(text, maxLength));
  }

  command(words: string[]): string[] {
    const isPrinting = words[0] === "echo" || words[0] === "printf";
    const hidden = this.shorten(words).map((word) =>
      isPrinting && this.secrets.includes(word) ? REDACTED : this.hideEchoes(word),
    );
    return redactArguments(hidden, this.findOwn).map((word) => this.fit(word, EVENT_LIMITS.path));
  }

  shorten<Item>(items: Item[]): Item[] {
    if (items.length <= EVENT_LIMITS.items) return items;
    this.isCut = true;
    return items.slice(0, EVENT_LIMITS.items);
  }

  /** A password such as `test` or `postgres` is also an ordinary word, and masking that would give it away. */
  private hideEchoes(text: string): string {
    if (this.secrets.length === 0) return text;
    return this.secrets
      .filter((secret) => secret.length >= 6 && !/^[a-z]{1,11}$/.test(secret))
      .reduce((hidden, secret) => hidden.replaceAll(secret, REDACTED), text);
  }

  private fit(text: string, maxLength: number): string {
    const isTooLong = text.length > maxLength;
    this.isCut ||= isTooLong;
    const fitted = isTooLong ? `${text.slice(0, maxLength - 1)}…` : text;
    return fitted.includes("\0") ? fitted.toWellFormed().replaceAll("\0", "\uFFFD") : fitted.toWellFormed();
  }
}
