"use client";
import { Plus } from "lucide-react";
import { useState } from "react";
import { TOKEN_KINDS } from "@/core/events/schema";
import { sendJson, useApi, useChange } from "@/ui/api";
import { Button } from "@/ui/button";
import { Card } from "@/ui/card";
import { ConfirmButton } from "@/ui/confirm-button";
import { Dialog, DialogActions } from "@/ui/dialog";
import { Form, type FormValues, TextField } from "@/ui/form";
import { EmptyState } from "@/ui/states";
import { type Column, Table } from "@/ui/table";
import { useViewer } from "@/ui/viewer";
import { TOKEN_LABELS } from "./cost";
import type { PriceRow } from "./prices";

const prices = new Intl.NumberFormat("en", { minimumFractionDigits: 2, maximumFractionDigits: 4 });

export function PricesCard() {
  const isAdmin = useViewer().role === "admin";
  const [edited, setEdited] = useState<Partial<PriceRow>>();
  const columns: Column<PriceRow>[] = [
    { title: "Model", cell: ({ model }) => <code>{model}</code> },
    {
      title: "From",
      width: 104,
      cell: ({ fromDay }) => <span className="text-muted tabular-nums">{fromDay}</span>,
    },
    ...TOKEN_KINDS.map((kind) => ({
      title: TOKEN_LABELS[kind],
      width: 108,
      isNumeric: true,
      cell: (row: PriceRow) => prices.format(row[kind]),
    })),
    {
      title: "Change",
      width: 140,
      isActions: true,
      cell: (row) =>
        isAdmin && (
          <>
            <Button look="quiet" size="small" aria-label={`Edit ${row.model}`} onClick={() => setEdited(row)}>
              Edit
            </Button>
            <ConfirmButton
              verb="Remove"
              subject={row.model}
              consequence="Its tokens take the price before this one, or have an unknown cost."
              act={() => sendJson("DELETE", "/prices", row)}
            />
          </>
        ),
    },
  ];
  const add = (
    <Button onClick={() => setEdited({})}>
      <Plus /> Add price
    </Button>
  );
  return (
    <Card title="Prices" note="US dollars for a million tokens." actions={isAdmin && add}>
      <Table
        label="Prices"
        query={useApi<{ rows: PriceRow[] }>("/prices", {}, { isLive: false })}
        columns={columns}
        rowKey={({ model, fromDay }) => model + fromDay}
        empty={<EmptyState title="No prices">Every cost is unknown.</EmptyState>}
      />
      {edited && <PriceDialog price={edited} onClose={() => setEdited(undefined)} />}
    </Card>
  );
}

function PriceDialog({ price, onClose }: { price: Partial<PriceRow>; onClose(this: void): void }) {
  const save = useChange(async (value: FormValues) => {
    const amounts = Object.fromEntries(TOKEN_KINDS.map((kind) => [kind, Number(value(kind))]));
    await sendJson("POST", "/prices", { model: value("model"), fromDay: value("fromDay"), ...amounts });
    onClose();
  });
  return (
    <Dialog
      title="Set a price"
      description="It holds from that day, in UTC. Choose a later day to keep the old price for the past."
      onClose={onClose}
    >
      <Form onValues={save.mutate}>
        <div className="grid grid-cols-2 gap-4">
          <TextField
            label="Model"
            name="model"
            required
            defaultValue={price.model}
            placeholder="claude-opus-5-6"
          />
          <TextField label="From" name="fromDay" type="date" required defaultValue={price.fromDay} />
          {TOKEN_KINDS.map((kind) => (
            <TextField
              key={kind}
              label={TOKEN_LABELS[kind]}
              name={kind}
              type="number"
              min={0}
              step="any"
              required
              defaultValue={price[kind]}
            />
          ))}
        </div>
        <DialogActions label="Save" change={save} />
      </Form>
    </Dialog>
  );
}
