import { connection } from "next/server";
import { hasPeople, listProviders } from "@/features/team";
import { SignInForm } from "@/features/team/client";
import type { PageProps } from "@/server/auth";
import { SoloPage } from "@/ui/solo-page";

export const metadata = { title: "Sign in" };

export default async function SignInPage({ searchParams }: PageProps) {
  await connection();
  if (!(await hasPeople())) {
    return (
      <SoloPage
        title="This server has no admin yet"
        lead="Open the one-time link that it printed when it started. Each start prints a new one until it is used."
      />
    );
  }
  const { next = "/", error } = await searchParams;
  return (
    <SoloPage title="Sign in" lead="No account, or a forgotten password? Ask an admin.">
      <SignInForm providers={listProviders()} next={String(next)} error={error?.toString()} />
    </SoloPage>
  );
}
