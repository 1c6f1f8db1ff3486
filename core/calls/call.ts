import type { Place } from "../paths";
import type { Command, FileEffect } from "../shell";

/** One path that a call reads or writes. */
export interface Touch {
  access: "read" | "write";
  effect: FileEffect;
  /** The display path. A stretch that only running the call would tell is `…`. */
  path: string;
  absolute: string;
  /** It rests on the default of a variable that may be set, as in `${DIR:-dist}`. */
  isGuess: boolean;
  isGlob: boolean;
  /** It comes from text that is not kept, such as a heredoc body. */
  isPrivate: boolean;
  command?: Command;
}

/** A tool call as every rule sees it. Nothing here is redacted. */
export interface Call {
  tool: string;
  place: Place;
  /** Every command that the line runs. A wrapper such as `sudo` comes before the command that it runs. */
  commands: Command[];
  touches: Touch[];
  /** Display paths. They include paths from text that is not kept: store `callFacts`, not these. */
  reads: string[];
  writes: string[];
  /** `partial`: the line would not parse, or was past the limits. `none`: a shell that we cannot read. */
  judged: "whole" | "partial" | "none";
  /** A shell tool's command, without heredoc bodies and with long inline text cut short. */
  line?: string;
  /** Something is left out of `line`. */
  isCut: boolean;
  /** The key names of an MCP, Agent or unknown tool's input. */
  inputKeys: string[];
  /** For a call rebuilt from stored facts: the built-in rules that matched when it was made. */
  storedBuiltins?: readonly string[];
}
