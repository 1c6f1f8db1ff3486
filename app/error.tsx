"use client";
import { Button } from "@/ui/button";
import { SoloPage } from "@/ui/solo-page";

export default function ErrorPage() {
  return (
    <SoloPage
      title="This page could not be shown"
      lead="If it keeps happening, the server’s log has the cause."
    >
      <Button size="large" onClick={() => location.reload()}>
        Try again
      </Button>
    </SoloPage>
  );
}
