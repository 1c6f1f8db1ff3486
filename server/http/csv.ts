import { stringify } from "csv-stringify/sync";

/** A CSV download, sent as its pages of rows arrive. */
export function csvResponse(name: string, columns: string[], pages: AsyncIterator<object[], void>): Response {
  const encode = (rows: object[], header: boolean) =>
    Buffer.from(
      stringify(rows, {
        header,
        columns,
        escape_formulas: true,
        cast: {
          date: (date) => date.toISOString(),
          boolean: String,
          object: (value) => (Array.isArray(value) ? value.join(", ") : JSON.stringify(value)),
        },
      }),
    );
  const body = new ReadableStream({
    start: (stream) => stream.enqueue(encode([], true)),
    async pull(stream) {
      const page = await pages.next();
      if (page.done) stream.close();
      else stream.enqueue(encode(page.value, false));
    },
  });
  const headers = {
    "content-type": "text/csv; charset=utf-8",
    "content-disposition": `attachment; filename="hookline-${name}.csv"`,
  };
  return new Response(body, { headers });
}
