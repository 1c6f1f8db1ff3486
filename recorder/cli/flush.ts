import { attempt, messageOf } from "../errors";
import { findLogin } from "../machine/logins";
import { findProject } from "../project/project";
import { flushQueue } from "../sender/flush";
import { Queue } from "../spool/queue";
import { adoptUnconnectedEvents } from "../spool/spool-events";
import { collectUsage } from "../usage/collect-usage";
import { type Command, readArgs } from "./command";
import { explainMissingLogin } from "./missing-login";
import { countOf, printError, report } from "./terminal";

export const flush: Command = {
  usage: "[--json]",
  summary: "Send the spool now. Exits 0 only when it is empty.",
  async run(args) {
    const { values } = readArgs(args, { json: { type: "boolean" } });
    const project = findProject(process.cwd());
    if (project) attempt(() => adoptUnconnectedEvents(project));

    // The usage of a turn that has just ended may not be in the spool yet.
    await collectUsage();

    const result = { sent: 0, waiting: 0, problems: [] as string[] };
    for (const queue of Queue.all().filter((candidate) => !candidate.isEmpty())) {
      try {
        const login = findLogin(queue.origin);
        if (!login) throw new Error(explainMissingLogin(queue.origin));
        result.sent += await flushQueue(queue, login);
      } catch (error) {
        const waiting = queue.countEvents();
        result.waiting += waiting;
        result.problems.push(
          `${messageOf(error)}\nStill waiting: ${countOf(waiting, "event")} in ${queue.folder}`,
        );
      }
    }
    const isEmpty = result.problems.length === 0;
    report(values.json, result, [
      `Sent ${countOf(result.sent, "event")}.${isEmpty ? " The spool is empty." : ""}`,
    ]);
    if (!values.json) result.problems.forEach(printError);
    return isEmpty ? 0 : 1;
  },
};
