import { createElement } from "react";
import { renderToStaticMarkup } from "react-dom/server";
import { expect, test } from "vitest";
import { BarChart } from "@/ui/bar-chart";

test.for([
  [0.3, 0.01, 100, ["0", "0.10", "0.20", "0.30"]],
  [0.07, 0.01, 87.5, ["0", "0.02", "0.04", "0.06", "0.08"]],
  [0.004, 0.01, 40, ["0", "0.01"]],
  [30, 0.01, 100, ["0", "10", "20", "30"]],
  [1, undefined, 100, ["0", "1"]],
] as const)(
  "a bar of %d, with a least step of %s, is %d percent high",
  ([value, minStep, height, labels]) => {
    const series = [{ key: "value", label: "Value", colour: "red" }];
    const html = renderToStaticMarkup(
      createElement(BarChart, {
        title: "Cost",
        points: [{ value }],
        series,
        minStep,
        labelOf: () => "Today",
      }),
    );
    expect(Number(/height:([\d.]+)%/.exec(html)?.[1])).toBeCloseTo(height);
    expect(html.match(/(?<=>)[\d.]+(?=<)/g)).toEqual(labels);
  },
);

const draw = (values: number[]) =>
  renderToStaticMarkup(
    createElement(BarChart<"value", { value: number; day: number }>, {
      title: "Calls",
      points: values.map((value, day) => ({ value, day })),
      series: [{ key: "value", label: "Value", colour: "red" }],
      labelOf: ({ day }) => `Day ${day}`,
    }),
  );

test.for([1, 7, 24, 30, 90])("the latest of %i bars has a label at every width", (count) => {
  const html = draw(Array.from({ length: count }, () => 1));
  expect(new RegExp(`class="([^"]*)">Day ${count - 1}<`).exec(html)![1]).not.toContain("hidden");
});

test("a chart of nothing says so, and has no scale", () => {
  expect(draw([0, 0]).match(/(?<=>)[^<]+/g)).toEqual(["None in this range.", "Day 1", "Day 0"]);
});
