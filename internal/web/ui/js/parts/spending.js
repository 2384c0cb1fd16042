/** @import {Spending, SpendingReport} from "../../api" */
import { h } from "../dom.js";
import { brief, counted, dollars } from "../words.js";

// The stylesheet has this many colours. The last is for all other workflows together.
const colours = 6;

/** @param {Spending[]} rows */
const total = (rows) => rows.reduce((sum, row) => sum + row.usd, 0);

/** @param {string} day */
const dayName = (day) => new Date(day).toLocaleDateString(undefined, { month: "short", day: "numeric", timeZone: "UTC" });

/**
 * Bars for the days, stacked by workflow.
 * @param {SpendingReport} report
 * @param {number} dayCount
 */
export function spendingChart({ today, rows }, dayCount) {
  const spent = rows.filter((row) => row.usd > 0);
  if (spent.length === 0) return h("p.muted", {}, `Nothing was spent in the last ${dayCount} days.`);

  const ranked = [...Map.groupBy(spent, (row) => row.workflow)].sort(([, a], [, b]) => total(b) - total(a));
  const series = ranked.slice(0, ranked.length > colours ? colours - 1 : colours);
  if (ranked.length > colours) series.push(["all others", ranked.slice(colours - 1).flatMap(([, rows]) => rows)]);
  const days = Array.from({ length: dayCount }, (_, index) => {
    const day = new Date(Date.parse(today) - (dayCount - 1 - index) * 86_400_000).toISOString().slice(0, 10);
    return { day, parts: series.map(([name, rows]) => ({ name, usd: total(rows.filter((row) => row.day === day)) })) };
  });
  const most = Math.max(...days.map(({ parts }) => parts.reduce((sum, part) => sum + part.usd, 0)));

  const bars = days.map(({ day, parts }) => {
    const words = parts.filter((part) => part.usd > 0).map((part) => `${part.name}: ${dollars(part.usd)}`);
    return h(
      "div.bar",
      { title: [day, ...words].join("\n"), role: words.length > 0 && "img" },
      parts.map(({ usd }, index) => usd > 0 && h("i", { "data-series": index, style: { height: `${(100 * usd) / most}%` } })),
    );
  });
  const legend = series.map(([name, rows], index) => {
    const runs = rows.reduce((sum, row) => sum + row.runs, 0);
    const tokens = rows.reduce((sum, row) => sum + row.tokens, 0);
    return h(
      "li.row",
      { title: `${counted(runs, "run")}, ${brief(tokens)} tokens` },
      h("i", { "data-series": index }),
      h("span.grow.clip", {}, name),
      h("span.figure", {}, dollars(total(rows))),
    );
  });
  return h(
    "div.spending",
    {},
    h(
      "div",
      {},
      h("small", {}, dollars(most), " a day"),
      h("div.bars", {}, bars),
      h("div.row", {}, h("small.grow", {}, dayName(days[0]?.day ?? today)), h("small", {}, "Today")),
    ),
    h("div", {}, h("p.sum", {}, dollars(total(spent))), h("ul.legend", {}, legend)),
  );
}
