import { defineTable, isAmong, WINDOWS_SHELLS, type Command, type Word } from "../shell";
import { uses, type FileProgram } from "./file-program";

/** The arguments that are paths: no `/s`, no `-Force`, and no value of `-ErrorAction` or its like. */
function listPaths({ args }: Command): Word[] {
  return args.filter(
    ({ text }, index) =>
      !/^-|^\/+[a-z]$/i.test(text) &&
      !/^-(?:erroraction|ea|exclude|include|filter|encoding)$/i.test(args[index - 1]?.text ?? ""),
  );
}

const findProgram = defineTable<FileProgram>({
  "rd, rmdir, del, erase, remove-item, ri": (command) => {
    const has = (option: RegExp) => command.args.some(({ text }) => option.test(text));
    return has(/^-whatif$/i) ? [] : uses(has(/^\/+s$|^-r/i) ? "remove-tree" : "remove", listPaths(command));
  },
  "type, get-content, gc": (command) => uses("read", listPaths(command)),
});

/** The own commands of `cmd` and PowerShell, where a Bash line starts one of them. */
export function findWindowsProgram({ program, parent }: Command): FileProgram | undefined {
  return isAmong(parent?.program, WINDOWS_SHELLS) ? findProgram(program.toLowerCase()) : undefined;
}
