"use client";
import { isExposed, isLoopback } from "@/core/origins";
import { CopyBlock } from "@/ui/copy-block";
import { useViewer } from "@/ui/viewer";

export const RECORDER_PATH = ".claude/hookline/hookline.mjs";

/** For anything that hands the server's address to someone else. */
export function LocalAddressNote() {
  if (!isLoopback(useViewer().serverUrl)) return null;
  return (
    <p className="text-xs text-muted">
      This address works only on this machine. For a team, serve Hookline where they can reach it, and set{" "}
      <code>HOOKLINE_URL</code> first.
    </p>
  );
}

export function LoginCommand() {
  const flag = isExposed(useViewer().serverUrl) ? " --allow-http" : "";
  return <CopyBlock label="Run at the root of your clone" text={`node ${RECORDER_PATH} login${flag}`} />;
}

export function InstallCommand() {
  const { serverUrl } = useViewer();
  // An IPv6 address has brackets, which a shell would read as a pattern.
  const word = (text: string) => (/^[\w:/.-]+$/.test(text) ? text : `'${text.replaceAll("'", "")}'`);
  const download = `curl -fsS --create-dirs -o ${RECORDER_PATH} ${word(`${serverUrl}/hookline.mjs`)}`;
  return (
    <>
      <CopyBlock
        label="Run in your repository"
        text={`${download} && node ${RECORDER_PATH} init --server ${word(serverUrl)} --login${isExposed(serverUrl) ? " --allow-http" : ""}`}
      />
      <LocalAddressNote />
    </>
  );
}
