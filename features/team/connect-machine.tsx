"use client";
import { useMutation } from "@tanstack/react-query";
import Link from "next/link";
import { sendJson } from "@/ui/api";
import { Button, buttonClass } from "@/ui/button";
import { ErrorText } from "@/ui/form";
import { SoloPage } from "@/ui/solo-page";

export function ConnectMachine({ code, machine, email }: { code: string; machine: string; email: string }) {
  const decide = useMutation({
    mutationFn: (isApproved: boolean) => sendJson("POST", "/login/decision", { code, isApproved }),
  });
  if (decide.isSuccess) {
    return (
      <SoloPage
        title={decide.variables ? "Machine connected" : "Request denied"}
        lead={decide.variables ? "You can go back to your terminal." : "That machine got no access."}
      >
        <Link href="/" className={buttonClass({ size: "large" })}>
          Open the dashboard
        </Link>
      </SoloPage>
    );
  }
  return (
    <SoloPage
      title="Connect a machine"
      lead={
        <>
          <strong className="font-medium text-ink wrap-anywhere">{machine}</strong> asks to send events as{" "}
          {email} and to read policies. Approve only if your own terminal shows this code.
        </>
      }
    >
      <p className="rounded-lg border bg-page py-4 text-center font-mono text-2xl font-semibold tracking-widest">
        {code}
      </p>
      <ErrorText error={decide.error} />
      <div className="grid grid-cols-2 gap-2">
        <Button size="large" disabled={decide.isPending} onClick={() => decide.mutate(false)}>
          Deny
        </Button>
        <Button look="primary" size="large" disabled={decide.isPending} onClick={() => decide.mutate(true)}>
          Approve
        </Button>
      </div>
    </SoloPage>
  );
}
