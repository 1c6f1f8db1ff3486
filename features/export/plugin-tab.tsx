"use client";
import { Download } from "lucide-react";
import { buttonClass } from "@/ui/button";
import { CopyBlock } from "@/ui/copy-block";
import { pathOf, type Subject } from "./exported-file";

export function PluginTab({ subject }: { subject: Subject }) {
  return (
    <>
      <p>
        A folder with the recorder and {subject.rule ? "this rule" : "this version's rules"}. It warns, asks
        and blocks wherever it is enabled, with nothing to commit and no login. It needs Node.js 20, bash and
        git.
      </p>
      <p className="text-muted">
        It is the hook layer alone: it has no native permissions, and records nothing, so a rule at log has no
        effect.
      </p>
      <a
        download
        href={`/api/v1${pathOf("plugin", subject)}`}
        className={`${buttonClass({ look: "primary" })} self-start`}
      >
        <Download /> Download the plugin
      </a>
      <CopyBlock
        label="Try it for one session"
        text={"unzip -o hookline-plugin.zip\nclaude --plugin-dir ./hookline"}
      />
      <CopyBlock
        label="Or install it"
        text={"claude plugin marketplace add ./hookline\nclaude plugin install hookline@hookline"}
      />
    </>
  );
}
