/** @import {Pause, Run, RunSource} from "../../api" */
/** @import {Page} from "../app.js" */
import { action, Resource, redraw } from "../app.js";
import { h } from "../dom.js";
import { graph } from "../parts/graph.js";
import { question } from "../parts/question.js";
import { source } from "../parts/source.js";
import { labelled, Trace } from "../parts/trace.js";
import { value } from "../parts/value.js";
import { badge, confirm, heading, loaded, problem, section } from "../parts/widgets.js";
import { get, post } from "../server.js";
import { brief, dollars, duration, moment } from "../words.js";

const mostPauses = 20;

/** @type {Record<string, string>} */
const stopReasons = {
  spending_cap_exceeded: "It was stopped at its spending cap.",
  cancelled_by_user: "It was cancelled.",
  server_stopped: "Its server has stopped. It goes on when that starts again.",
};

/**
 * @param {URLSearchParams} _
 * @param {string} id
 * @returns {Page}
 */
export function runPage(_, id) {
  const path = `/runs/${encodeURIComponent(id)}`;
  /** @type {Resource<RunSource>} */
  const began = new Resource(() => get(`${path}/source`));
  const trace = new Trace(path);
  /** @type {Run | undefined} */
  let run;
  let failure = "";
  let clock = 0;
  let sourceOpen = false;

  /** Times tick only while something runs. */
  function keepTime() {
    clearInterval(clock);
    clock = run?.status === "running" ? setInterval(redraw, 1000) : 0;
  }

  const cancel = action(async () => {
    const body = h("p", {}, "Whatever it is doing is stopped, and it cannot be resumed.");
    if (await confirm({ title: "Cancel this run?", body, yes: "Cancel the run", no: "Keep it" })) await post(`${path}/cancel`);
  });

  /** @param {Pause} pause */
  function ask({ id, node, kind, prompt, transitions }) {
    const forPerson = kind !== "ai";
    const title = [badge("paused", forPerson ? "Waiting for you" : "Waiting for the calling agent"), h("strong", {}, node)];
    return question({ key: id, title, body: prompt, choices: forPerson ? transitions : [], note: kind === "human" }, (transition, note) =>
      post(`${path}/resume`, { node, pause: id, transition, note }),
    );
  }

  /** @param {RunSource} source */
  function start({ inputs, text }) {
    const ontoggle = () => {
      sourceOpen = !sourceOpen;
      redraw();
    };
    return [
      Object.keys(inputs ?? {}).length > 0 && h("div.card", {}, labelled("Inputs", value(inputs))),
      h("details", { ontoggle }, h("summary", {}, "The source that it runs"), sourceOpen && source(text)),
    ];
  }

  /** @param {Run} run */
  function view(run) {
    const pauses = run.pauses ?? [];
    return [
      heading(
        [run.workflow, badge(run.status)],
        h("small", {}, run.runId, " · ", run.dir),
        !run.endedAt && h("button.danger", { onclick: cancel }, "Cancel run"),
      ),
      figures(run),
      run.stopReason && h("p.card", {}, stopReasons[run.stopReason] ?? run.stopReason),
      run.error && problem(run.error),
      pauses.slice(0, mostPauses).map(ask),
      pauses.length > mostPauses && h("p.muted", {}, `${pauses.length - mostPauses} more questions follow these.`),
      run.output !== undefined && run.output !== null && h("div.card.result", {}, labelled("Result", value(run.output))),
      h(
        "div.columns",
        {},
        section("Steps", trace.view(), began.value && start(began.value)),
        section(
          "Graph",
          loaded(began, ({ definition }) => graph(definition, trace)),
        ),
      ),
    ];
  }

  return {
    title: () => (run ? `${run.workflow} (${run.status})` : "Run"),
    listen: () => ({ follow: id, since: run?.revision }),
    load() {
      if (!began.value) began.refresh();
      trace.retry();
      keepTime();
    },
    heard({ update, error }) {
      if (!update && !error) return;
      failure = error?.message ?? "";
      if (update) trace.apply(update);
      if (update?.run) {
        run = update.run;
        keepTime();
      }
      redraw();
    },
    rest: () => clearInterval(clock),
    view: () => [failure && problem(failure), run ? view(run) : !failure && h("p.loading.muted", {}, "Loading…")],
  };
}

/** @param {Run} run */
function figures(run) {
  const cost = [run.unpriced && "over ", dollars(run.totalCostUsd), run.cap?.usd && h("small", {}, ` of ${dollars(run.cap.usd)}`)];
  const tokens = [brief(run.inputTokens + run.outputTokens), run.cap?.tokens && h("small", {}, ` of ${brief(run.cap.tokens)}`)];
  const all = [
    ["Started", moment(run.startedAt)],
    ["Time", run.status === "paused" ? "paused" : duration(run)],
    [run.billingMode === "none" || !run.billingMode ? "Cost" : `Cost (${run.billingMode})`, cost],
    ["Tokens", tokens],
  ];
  return h(
    "dl.card.figures",
    {},
    all.map(([name, shown]) => h("div", {}, h("dt", {}, name), h("dd", {}, shown))),
  );
}
