import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";

const LONG_LINE_BYTES = 64 * 1024;
const MAX_UNSWEPT_BYTES = 8 * 1024 * 1024;

/** V8 lets hundreds of megabytes of long strings pile up before it collects any, so an import asks it to. */
export class Sweeper {
  private unsweptBytes = 0;
  private readonly collect: () => void;

  constructor() {
    setFlagsFromString("--expose-gc");
    this.collect = runInNewContext("gc") as () => void;
  }

  beforeLine(bytes: number): void {
    if (bytes < LONG_LINE_BYTES) return;
    this.unsweptBytes += bytes;
    if (this.unsweptBytes < MAX_UNSWEPT_BYTES) return;
    this.unsweptBytes = bytes;
    this.collect();
  }
}
