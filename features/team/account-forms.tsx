"use client";
import { useMutation } from "@tanstack/react-query";
import { signIn } from "next-auth/react";
import { sendJson } from "@/ui/api";
import { Button } from "@/ui/button";
import { ErrorText, Form, type FormValues, TextField } from "@/ui/form";
import type { Provider } from "./account";
import { signInError } from "./sign-in-error";
import { NewPasswordField } from "./new-password-field";

/** Only a page of this site: `next` comes from the address, which anyone can write. */
function ownPage(next: string): string {
  const target = URL.parse(next, location.origin);
  return target?.origin === location.origin ? target.href : "/";
}

async function signInAndGo(value: FormValues, next: string): Promise<void> {
  const result = await signIn("credentials", {
    email: value("email"),
    password: value("password"),
    redirect: false,
    // Otherwise next-auth takes an `error` in this page's own address for the outcome.
    callbackUrl: "/",
  });
  if (!result?.ok || result.error) throw signInError(result?.error ?? "");
  location.assign(ownPage(next));
}

function ProviderButtons({ providers, next }: { providers: Provider[]; next: string }) {
  const go = useMutation({ mutationFn: (id: string) => signIn(id, { callbackUrl: ownPage(next) }) });
  if (providers.length === 0) return null;
  return (
    <>
      <div className="flex flex-col gap-2">
        {providers.map(({ id, name }) => (
          <Button key={id} size="large" disabled={go.isPending} onClick={() => go.mutate(id)}>
            <span className="truncate">Continue with {name}</span>
          </Button>
        ))}
      </div>
      <ErrorText error={go.error} />
      <p className="flex items-center gap-3 text-xs text-muted before:flex-1 before:border-t before:border-line after:flex-1 after:border-t after:border-line">
        or with a password
      </p>
    </>
  );
}

interface SignInProps {
  providers: Provider[];
  next: string;
  /** Why a provider's sign-in came back here. */
  error: string | undefined;
}

export function SignInForm({ providers, next, error }: SignInProps) {
  const submit = useMutation({ mutationFn: (value: FormValues) => signInAndGo(value, next) });
  return (
    <Form onValues={submit.mutate}>
      <ErrorText error={error && submit.isIdle ? signInError(error) : null} />
      <ProviderButtons providers={providers} next={next} />
      <TextField label="Email" name="email" type="email" autoComplete="username" required />
      <TextField label="Password" name="password" type="password" autoComplete="current-password" required />
      <ErrorText error={submit.error} />
      <Button type="submit" look="primary" size="large" disabled={submit.isPending || submit.isSuccess}>
        Sign in
      </Button>
    </Form>
  );
}

interface JoinProps {
  providers: Provider[];
  secret: string;
  email: string | null;
}

export function JoinForm({ providers, secret, email }: JoinProps) {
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
      <ProviderButtons providers={providers} next={`/invite/${secret}?joined=1`} />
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
      <NewPasswordField label="Password" />
      <ErrorText error={submit.error} />
      <Button type="submit" look="primary" size="large" disabled={submit.isPending || submit.isSuccess}>
        Create account
      </Button>
    </Form>
  );
}
