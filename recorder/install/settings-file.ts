import { type Emptied, SettingsDocument } from "@/core/settings";
import { messageOf } from "../errors";
import { isEditable, readText, remove, writeShared } from "../machine/files";

/** One of Claude Code's settings files. Nothing is written before `save`. */
export class SettingsFile extends SettingsDocument {
  readonly path: string;

  /** Throws where the file cannot be edited safely. */
  constructor(path: string, emptied?: Emptied) {
    try {
      if (!isEditable(path)) throw new Error("it is not saved as UTF-8");
      super(readText(path), emptied);
    } catch (error) {
      throw new Error(`${path} cannot be used: ${messageOf(error)}. It was left as it is.`);
    }
    this.path = path;
  }

  save(): void {
    const { text } = this;
    if (text === undefined) remove(this.path);
    else writeShared(this.path, text);
  }
}
