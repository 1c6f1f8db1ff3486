"use client";
import { sendJson, useApi, useChange } from "@/ui/api";
import { Card } from "@/ui/card";
import { Form, type FormValues, TextField } from "@/ui/form";
import { SaveActions } from "@/ui/save-actions";
import { LoadError, Skeleton } from "@/ui/states";
import { useViewer } from "@/ui/viewer";

const PATH = "/settings/private-hosts";

export function PrivateHostsCard() {
  const isAdmin = useViewer().role === "admin";
  const query = useApi<{ hosts: string[] }>(PATH, {}, { isLive: false, enabled: isAdmin });
  const save = useChange((value: FormValues) =>
    sendJson("PATCH", PATH, { hosts: value("hosts").match(/[^\s,]+/g) ?? [] }),
  );
  if (!isAdmin) return null;
  return (
    <Card title="Private hosts">
      <div className="p-4">
        {query.isError && <LoadError query={query} />}
        {query.isPending && <Skeleton className="h-31" />}
        {query.data && (
          <Form onValues={save.mutate}>
            <TextField
              label="Hosts on your own network that webhooks may call"
              name="hosts"
              defaultValue={query.data.hosts.join(", ")}
              placeholder="chat.internal, 10.0.0.5:8065"
              hint="The server calls no other private address. Any member's webhook may use these, over HTTP too."
              onChange={save.reset}
            />
            <SaveActions label="Save hosts" save={save} />
          </Form>
        )}
      </div>
    </Card>
  );
}
