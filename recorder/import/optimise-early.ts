import { setFlagsFromString } from "node:v8";

/**
 * Node 20 has no middle tier of compiler, and would spend an import's first seconds in slow code. This has it
 * optimise sooner and in smaller pieces. The flags are those of its version of V8.
 */
export function optimiseEarly(): void {
  if (!process.versions.node.startsWith("20.")) return;
  setFlagsFromString("--interrupt-budget=5000");
  setFlagsFromString("--max-inlined-bytecode-size-cumulative=150");
}
