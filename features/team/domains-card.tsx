"use client";
import type { AllowedDomains } from "@/server/auth";
import { sendJson, useApi, useChange } from "@/ui/api";
import { Card } from "@/ui/card";
import { Form, type FormValues, SelectField, TextField } from "@/ui/form";
import { SaveActions } from "@/ui/save-actions";
import { LoadError, Skeleton } from "@/ui/states";
import { useViewer } from "@/ui/viewer";
import type { Account } from "./account";

export function DomainsCard() {
  const enabled = useViewer().role === "admin";
  const query = useApi<AllowedDomains>("/allowed-domains", {}, { isLive: false, enabled });
  const providers = useApi<Account>("/me/account", {}, { isLive: false, enabled }).data?.providers;
  if (!enabled) return null;
  return (
    <Card title="Allowed domains">
      {query.isError ? (
        <LoadError query={query} />
      ) : query.data && providers ? (
        <DomainsForm {...query.data} providerNames={providers.map(({ name }) => name)} />
      ) : (
        <Skeleton className="m-4 h-40" />
      )}
    </Card>
  );
}

function DomainsForm({ domains, role, providerNames }: AllowedDomains & { providerNames: string[] }) {
  const save = useChange((value: FormValues) =>
    sendJson("POST", "/allowed-domains", {
      domains: value("domains")
        .split(/[\s,]+/)
        .filter(Boolean),
      role: value("role"),
    }),
  );
  return (
    <div className="max-w-2xl p-4" onChange={save.reset}>
      <Form onValues={save.mutate}>
        <p className="text-muted">
          {providerNames.length > 0
            ? `Anyone who signs in with ${providerNames.join(" or ")} and has a verified email at one of these joins with no invitation.`
            : "These let people join with no invitation, once the server is set up to sign in with GitHub or an OpenID Connect provider."}
        </p>
        <div className="grid gap-4 sm:grid-cols-[1fr_10rem]">
          <TextField
            label="Domains"
            name="domains"
            defaultValue={domains.join(", ")}
            placeholder="example.com"
            hint="With commas between. A subdomain needs its own entry."
          />
          <SelectField label="They join as" name="role" defaultValue={role}>
            <option value="viewer">Viewer</option>
            <option value="member">Member</option>
          </SelectField>
        </div>
        <SaveActions label="Save domains" save={save} />
      </Form>
    </div>
  );
}
