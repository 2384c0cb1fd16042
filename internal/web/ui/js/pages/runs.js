/** @import {List as Registry, Run, Runs, SpendingReport} from "../../api" */
/** @import {Page} from "../app.js" */
import { fields, Resource, redraw } from "../app.js";
import { h } from "../dom.js";
import { spendingChart } from "../parts/spending.js";
import { badge, empty, heading, loaded } from "../parts/widgets.js";
import { address, get } from "../server.js";
import { baseName, dollars, duration, moment } from "../words.js";

const pageSize = 50;
const statuses = ["running", "paused", "completed", "failed", "cancelled"];

/**
 * @param {URLSearchParams} query
 * @returns {Page}
 */
export function runsPage(query) {
  let chosen = Object.fromEntries(query);
  /** @type {Resource<Runs>} */
  const history = new Resource(() => {
    const { project, workflow, status, before } = chosen;
    return get("/runs", { project, workflow, status, before, limit: pageSize + 1 });
  });
  /** @type {Resource<SpendingReport>} */
  const spending = new Resource(() => get("/spending", { project: chosen.project, days: days() }), 500);
  /** @type {Resource<Registry>} */
  const registry = new Resource(() => get("/projects"));
  const days = () => Number(chosen.days || 30);

  function refresh() {
    history.refresh();
    spending.refresh();
  }

  /** @param {Event} event */
  function choose(event) {
    chosen = { ...chosen, ...fields(event), before: "" };
    window.history.replaceState(null, "", address("/runs", chosen));
    refresh();
    redraw();
  }

  /**
   * @param {string} name
   * @param {string} all The words for no choice.
   * @param {string[]} values
   * @param {(value: string) => string} word
   */
  function filter(name, all, values, word = (value) => value) {
    const options = [...new Set(["", ...values, chosen[name] ?? ""])];
    return h(
      "select",
      { name, "aria-label": name },
      options.map((value) => h("option", { key: value, value, selected: value === chosen[name] }, value ? word(value) : all)),
    );
  }

  function filters() {
    const runs = history.value?.runs ?? [];
    const workflows = [...(spending.value?.rows ?? []), ...runs].map((row) => row.workflow).sort();
    const projects = [...(registry.value?.projects ?? []).map((p) => p.path), ...runs.map((run) => run.project ?? "")];
    return h(
      "form.row.filters",
      { onchange: choose },
      filter("project", "All projects", projects, baseName),
      filter("workflow", "All workflows", workflows),
      filter("status", "Any status", statuses),
    );
  }

  /** @param {Runs} page */
  function table({ runs }) {
    if (runs.length === 0)
      return empty("No runs", "Start one from ", h("a", { href: "/workflows" }, "a workflow"), ", or change the filters.");
    const older = runs.length > pageSize && runs[pageSize - 1]?.runId;
    return [
      h("div.card.list", {}, runs.slice(0, pageSize).map(row)),
      h(
        "div.row.end",
        {},
        chosen.before && h("a.button", { href: address("/runs", { ...chosen, before: "" }) }, "Newest"),
        older && h("a.button", { href: address("/runs", { ...chosen, before: older }) }, "Older"),
      ),
    ];
  }

  /** @param {SpendingReport} report */
  function chart(report) {
    const rows = report.rows.filter((row) => !chosen.workflow || row.workflow === chosen.workflow);
    return spendingChart({ ...report, rows }, days());
  }

  return {
    title: () => "Runs",
    listen: () => ({ runs: true }),
    load() {
      refresh();
      registry.refresh();
    },
    heard: (event) => event.run && refresh(),
    view: () => [
      heading("Runs", null, filters()),
      h(
        "section.card.stack",
        {},
        h(
          "form.row",
          { onchange: choose },
          h("h2.grow", {}, "Spending"),
          filter("days", "30 days", ["7", "90"], (n) => `${n} days`),
        ),
        loaded(spending, chart),
      ),
      loaded(history, table),
    ],
  };
}

/** @param {Run} run */
function row(run) {
  const note = run.status === "completed" ? "" : (run.error ?? (run.state && `at ${run.state}`));
  return h(
    "a.run",
    { key: run.runId, href: `/runs/${run.runId}` },
    badge(run.status),
    h("span.clip", {}, h("strong", {}, run.workflow), " ", h("span.muted", {}, note)),
    h("span.muted.clip.where", {}, baseName(run.project ?? "")),
    h("span.muted.figure.when", {}, moment(run.startedAt)),
    h("span.muted.figure.took", {}, run.endedAt && duration(run)),
    h("span.figure.cost", {}, run.totalCostUsd > 0 && dollars(run.totalCostUsd)),
  );
}
