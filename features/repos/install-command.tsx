"use client";
import { CopyBlock } from "@/ui/copy-block";
import { useViewer } from "@/ui/viewer";

export const RECORDER_PATH = ".claude/hookline/hookline.mjs";

/** The recorder sends a token over plain HTTP beyond this machine only when it is told to. */
export const isExposed = (url: string): boolean =>
  /^http:\/\/(?!(?:localhost|127\.[\d.]+|\[::1\])(?::|$))/.test(url);

export function InstallCommand() {
  const { serverUrl } = useViewer();
  // An IPv6 address has brackets, which a shell would read as a pattern.
  const word = (text: string) => (/^[\w:/.-]+$/.test(text) ? text : `'${text.replaceAll("'", "")}'`);
  const download = `curl -fsS --create-dirs -o ${RECORDER_PATH} ${word(`${serverUrl}/hookline.mjs`)}`;
  return (
    <CopyBlock
      label="Run in your repository"
      text={`${download} && node ${RECORDER_PATH} init --server ${word(serverUrl)} --login${isExposed(serverUrl) ? " --allow-http" : ""}`}
    />
  );
}
