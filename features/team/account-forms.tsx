"use client";
import { useMutation } from "@tanstack/react-query";
import { signIn } from "next-auth/react";
import { sendJson } from "@/ui/api";
import { Button } from "@/ui/button";
import { ErrorText, Form, type FormValues, TextField } from "@/ui/form";

async function signInAndGo(value: FormValues, next: string): Promise<void> {
  const result = await signIn("credentials", {
    email: value("email"),
    password: value("password"),
    redirect: false,
  });
  if (result?.error === "CredentialsSignin")
    throw new Error("That email and password do not match an account.");
  if (!result?.ok || result.error) throw new Error("Signing in failed. Try again.");
  // Only a page of this site: `next` comes from the address, which anyone can write.
  const target = URL.parse(next, location.origin);
  location.assign(target?.origin === location.origin ? target.href : "/");
}

export function SignInForm({ next }: { next: string }) {
  const submit = useMutation({ mutationFn: (value: FormValues) => signInAndGo(value, next) });
  return (
    <Form onValues={submit.mutate}>
      <TextField label="Email" name="email" type="email" autoComplete="username" required />
      <TextField label="Password" name="password" type="password" autoComplete="current-password" required />
      <ErrorText error={submit.error} />
      <Button type="submit" look="primary" size="large" disabled={submit.isPending || submit.isSuccess}>
        Sign in
      </Button>
    </Form>
  );
}

export function JoinForm({ secret, email }: { secret: string; email: string | null }) {
  const submit = useMutation({
    async mutationFn(value: FormValues) {
      await sendJson("POST", "/invitations/accept", {
        secret,
        name: value("name"),
        email: value("email"),
        password: value("password"),
      });
      await signInAndGo(value, "/");
    },
  });
  return (
    <Form onValues={submit.mutate}>
      <TextField label="Name" name="name" autoComplete="name" required />
      <TextField
        label="Email"
        name="email"
        type="email"
        autoComplete="username"
        required
        defaultValue={email ?? ""}
        readOnly={email !== null}
      />
      <TextField
        label="Password"
        name="password"
        type="password"
        autoComplete="new-password"
        required
        minLength={8}
        hint="At least 8 characters."
      />
      <ErrorText error={submit.error} />
      <Button type="submit" look="primary" size="large" disabled={submit.isPending || submit.isSuccess}>
        Create account
      </Button>
    </Form>
  );
}
