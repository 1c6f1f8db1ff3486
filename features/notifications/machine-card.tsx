"use client";
import Link from "next/link";
import { RECORDER_PATH } from "@/features/repos/client";
import { buttonClass } from "@/ui/button";
import { Card } from "@/ui/card";
import { CopyBlock } from "@/ui/copy-block";

export function MachineCard() {
  const approvals = (
    <Link href="/approvals" className={buttonClass()}>
      Open approvals
    </Link>
  );
  return (
    <Card title="On your machine" note="Each is off until you turn it on there." actions={approvals}>
      <div className="grid gap-3 p-4 lg:grid-cols-2">
        <CopyBlock label="Desktop notifications" text={`node ${RECORDER_PATH} notify on`} />
        <CopyBlock label="Approval from your phone" text={`node ${RECORDER_PATH} approval on`} />
      </div>
    </Card>
  );
}
