import { basename } from "node:path";
import * as v from "valibot";
import type { MachineReport } from "@/core/machine-report";
import { redact } from "@/core/redaction";
import { BUILD, readBuildOf, VERSION } from "../build";
import { ClientSettings } from "../doctor/client-settings";
import { findStoppers } from "../doctor/find-stoppers";
import { attempt } from "../errors";
import { ageOf, readJson, readText, writePrivate } from "../machine/files";
import { privatePath } from "../machine/private-folder";
import { identifyRepo } from "../project/identity";
import { installPaths } from "../project/install-paths";
import { openProject } from "../project/project";
import { readLatency } from "../resident/note-hook";
import { readLosses } from "../spool/counts";
import type { Queue } from "../spool/queue";
import type { Api } from "./api";
import { listKnownCheckouts } from "./known-checkouts";

export const REPORT_EVERY_MS = 60_000;

const lastSchema = v.object({ backlog: v.number(), checkouts: v.unknown() });

/** Tells a queue's server how this machine is doing. Failing to never holds up an event. */
export class Reporter {
  /** The last report that the server took. */
  private readonly path: string;

  constructor(private readonly queue: Queue) {
    this.path = privatePath("reports", `${basename(queue.folder)}.json`);
  }

  /** A report if one is due: once a minute, and as soon as a backlog that was reported is gone. */
  prepare(sentEvents: number): MachineReport | undefined {
    return attempt(() => {
      const last = readJson(this.path, lastSchema);
      const isDue = !last || ageOf(this.path) > REPORT_EVERY_MS;
      if (!isDue && last.backlog === 0) return undefined;
      const backlog = Math.max(0, this.queue.countEvents() - sentEvents);
      return isDue || backlog === 0 ? this.describe(backlog) : undefined;
    });
  }

  noteSent(report: MachineReport | undefined): void {
    if (report) attempt(() => writePrivate(this.path, JSON.stringify(report)));
  }

  /** Sends a report in a batch with no events. */
  async sendAlone(api: Api): Promise<void> {
    const report = this.describe(this.queue.countEvents());
    await api.sendEvents([], report);
    this.noteSent(report);
  }

  /** Settings that stop the hook also stop the batches that would say so. */
  async sendIfChanged(api: Api): Promise<void> {
    const last = readJson(this.path, lastSchema);
    if (last && JSON.stringify(last.checkouts) !== JSON.stringify(this.listCheckouts()))
      await this.sendAlone(api);
  }

  private describe(backlog: number): MachineReport {
    return {
      at: Date.now(),
      recorder: { version: VERSION, build: BUILD },
      backlog,
      dropped: readLosses().reduce((sum, { count }) => sum + count, 0),
      latency: readLatency(),
      checkouts: this.listCheckouts(),
    };
  }

  private listCheckouts(): MachineReport["checkouts"] {
    return listKnownCheckouts()
      .map((root) => openProject(root))
      .filter(({ origin }) => origin === this.queue.origin)
      .map((project) => ({
        repo: redact(identifyRepo(project.root, project.checkout).key),
        recorder: readBuildOf(readText(installPaths(project.root).bundle)),
        problems: findStoppers(project.root, new ClientSettings(project), "").map(({ summary }) => summary),
      }));
  }
}
