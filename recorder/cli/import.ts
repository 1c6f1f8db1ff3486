import { attempt, messageOf } from "../errors";
import { Delivery } from "../import/delivery";
import { type Findings, findTranscripts } from "../import/find-transcripts";
import { Importer } from "../import/importer";
import { optimiseEarly } from "../import/optimise-early";
import { adoptUnconnectedEvents } from "../spool/spool-events";
import { ownCommand } from "../machine/own-command";
import { rememberPolicy } from "../project/policy-store";
import { type Command, readArgs, requireProject } from "./command";
import { explainMissingLogin } from "./missing-login";
import { countOf, printError, report } from "./terminal";

const PROGRESS_MS = { terminal: 200, log: 5000 } as const;

export const importCommand: Command = {
  usage: "[DIR] [--json]",
  summary: "Send this repository's past Claude Code transcripts.",
  async run(args) {
    const { values, positionals } = readArgs(args, { json: { type: "boolean" } }, 1);
    optimiseEarly();
    const project = requireProject();
    rememberPolicy(project);
    attempt(() => adoptUnconnectedEvents(project));
    const findings = await findTranscripts(project, positionals[0]);
    const delivery = new Delivery(project);
    const importer = new Importer(project, delivery);
    const problems = [...findings.problems];

    const stopProgress = showProgress(findings, importer, delivery);
    try {
      for (const transcript of findings.transcripts) await importer.read(transcript);
      await delivery.spool();
      await delivery.send();
    } catch (error) {
      problems.push(messageOf(error));
    } finally {
      stopProgress();
    }
    problems.push(...importer.problems, ...(delivery.failure ? [delivery.failure] : []));

    const waiting = delivery.login && !delivery.failure ? 0 : delivery.queue.countEvents();
    const formerRoots = [...new Set(findings.transcripts.flatMap(({ formerRoot }) => formerRoot ?? []))];
    const { counts, skipped } = importer;
    const { others, unclaimedFolders } = findings;
    const result = {
      ...counts,
      skipped,
      otherTranscripts: others,
      formerRoots,
      unclaimedFolders,
      waiting,
      problems,
    };
    const whyWaiting = delivery.login
      ? `To send them, run: ${ownCommand()} flush`
      : explainMissingLogin(project.origin);
    report(values.json, result, [
      ...formerRoots.map(
        (root) => `${root} is not on this machine, so it is read as this repository's root.`,
      ),
      ...describeImport(findings, importer),
      ...(waiting > 0 ? [`Waiting in the spool: ${countOf(waiting, "event")}. ${whyWaiting}`] : []),
      ...(waiting === 0 && counts.events > 0 && problems.length === 0 ? [`Sent to ${project.origin}.`] : []),
    ]);
    if (!values.json) [...project.problems, ...problems].forEach(printError);
    return problems.length > 0 ? 1 : 0;
  },
};

function describeImport(
  { folder, transcripts, others, unclaimedFolders }: Findings,
  { counts, skipped }: Importer,
) {
  const { damaged, tooLong, otherRows } = skipped;
  const skips = [
    damaged > 0 && countOf(damaged, "damaged line"),
    tooLong > 0 && `${countOf(tooLong, "line")} over 32 MB`,
    otherRows > 0 && `${countOf(otherRows, "row")} of other types`,
  ].filter(Boolean);
  return [
    transcripts.length === 0
      ? `Found no transcript of this repository in ${folder}.`
      : `Read ${countOf(counts.calls, "tool call")} and the usage of ${countOf(counts.messages, "message")} from ${countOf(counts.sessions, "session")}.`,
    ...(skips.length > 0 ? [`Skipped ${skips.join(", ")}.`] : []),
    ...(others > 0 ? [`Left out ${countOf(others, "transcript")} launched outside this repository.`] : []),
    ...unclaimedFolders.map(
      (gone) =>
        `${gone} is not on this machine. If it was this repository, import its project's folder alone.`,
    ),
  ];
}

/** One line that is rewritten on a terminal, or a line now and then in a log. Gives what ends it. */
function showProgress({ transcripts }: Findings, importer: Importer, { queue }: Delivery): () => void {
  const totalBytes = transcripts.reduce((sum, { bytes }) => sum + bytes, 0);
  const { isTTY } = process.stderr;
  const clear = isTTY ? "\r\x1B[K" : "";
  const show = () => {
    const percent = Math.min(100, Math.floor((100 * importer.bytesRead) / totalBytes)) || 0;
    const line = `Read ${percent}%: ${countOf(importer.counts.calls, "tool call")}, ${(queue.bytes() / 1e6).toFixed(1)} MB to send`;
    process.stderr.write(isTTY ? clear + line : `${line}\n`);
  };
  const timer = setInterval(show, isTTY ? PROGRESS_MS.terminal : PROGRESS_MS.log);
  return () => {
    clearInterval(timer);
    process.stderr.write(clear);
  };
}
