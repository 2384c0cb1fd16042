/** @import {Diagnostic, Workflow} from "../../api" */
/** @import {Page} from "../app.js" */
import { Resource } from "../app.js";
import { h } from "../dom.js";
import { graph } from "../parts/graph.js";
import { source } from "../parts/source.js";
import { startForm } from "../parts/start-form.js";
import { badge, heading, loaded, section } from "../parts/widgets.js";
import { address, get } from "../server.js";
import { baseName, counted } from "../words.js";

/**
 * @param {URLSearchParams} query
 * @param {string} id
 * @returns {Page}
 */
export function workflowPage(query, id) {
  const where = {
    project: query.get("project") ?? undefined,
    source: /** @type {"repo" | "global" | undefined} */ (query.get("source") ?? undefined),
  };
  /** @type {Resource<Workflow>} */
  const file = new Resource(() => get(`/workflows/${encodeURIComponent(id)}`, where));
  const form = startForm({ workflow: id, ...where });
  /** @type {Workflow["definition"]} */
  let lastGood;

  /** @param {Workflow} workflow */
  function view({ description, definition, faults = [], path, text, shadowed, source: from }) {
    lastGood = definition ?? lastGood;
    const own = faults.filter((fault) => fault.file === path);
    const place = where.project ? h("code", {}, where.project) : "your home directory";
    return [
      heading(
        [id, h("span.tag", {}, from), shadowed && badge("paused", "shadowed by repo")],
        description,
        h("a.button", { href: address("/runs", { workflow: id }) }, "Its runs"),
      ),
      faults.length > 0 &&
        section(`${counted(faults.length, "fault")} to mend before it can run`, h("ul.card.faults", {}, faults.map(fault))),
      h(
        "div",
        { class: definition && "columns sides" },
        // Hidden rather than gone, so that what was typed outlives a file saved with a fault.
        h("div", { hidden: !definition }, section("Start", lastGood && form(lastGood), h("small", {}, "Commands run in ", place, "."))),
        definition && section("Graph", graph(definition)),
        section("Source", source(text, own), h("small", {}, path)),
      ),
    ];
  }

  return {
    title: () => id,
    listen: () => ({ workflows: true, project: where.project }),
    load: () => file.refresh(),
    heard: (event) => event.changed === "workflows" && file.refresh(),
    view: () => loaded(file, view),
  };
}

/** @param {Diagnostic} diagnostic */
function fault({ file, line, column, message, suggestion }) {
  return h("li", {}, h("code", {}, `${baseName(file)}:${line}:${column}`), " ", message, h("p.muted", {}, suggestion));
}
