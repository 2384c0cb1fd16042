/** @import {Entry, List as Registry, Server, Workflows} from "../../api" */
/** @import {Page} from "../app.js" */
import { action, Resource, reconnect } from "../app.js";
import { h } from "../dom.js";
import { projectSwitcher } from "../parts/projects.js";
import { badge, empty, heading, loaded, section } from "../parts/widgets.js";
import { address, get, post } from "../server.js";
import { baseName } from "../words.js";

/** @returns {Page} */
export function workflowsPage() {
  /** The project whose folder the stream watches. */
  let watched = "";
  /** @type {Resource<Server>} */
  const server = new Resource(() => get("/server"));
  /** @type {Registry | undefined} */
  let registry;
  /** @type {Resource<Workflows>} */
  const files = new Resource(async () => {
    registry = /** @type {Registry} */ (await get("/projects"));
    const project = registry.active;
    if (project !== watched) {
      watched = project;
      reconnect();
    }
    return get("/workflows", { project });
  });
  const refresh = () => void files.refresh();

  /** @param {Entry} entry */
  const card = ({ id, source, description, shadowed }) =>
    h(
      "a.card.workflow",
      { key: id, class: shadowed && "shadowed", href: address(`/workflows/${encodeURIComponent(id)}`, { source, project: watched }) },
      h("div.row", {}, h("strong.grow", {}, id), shadowed && badge("paused", "shadowed by repo"), h("span.tag", {}, source)),
      h("p.muted", {}, description),
    );

  /** @param {Workflows} list */
  function lists({ workflows }) {
    const [repo, global] = ["repo", "global"].map((source) => workflows.filter((entry) => entry.source === source));
    return [
      watched &&
        section(
          `In ${baseName(watched)}`,
          repo?.length
            ? h("div.grid", {}, repo.map(card))
            : empty("None yet", "Put one in ", h("code", {}, `${watched}/.roscoe/workflows`), "."),
        ),
      section(
        "Global",
        global?.length ? h("div.grid", {}, global.map(card)) : empty("None yet", h("code", {}, "roscoe init"), " adds the examples."),
      ),
    ];
  }

  function offer() {
    const path = server.value?.project;
    if (!path || !registry || registry.projects.some((project) => project.path === path)) return null;
    return h(
      "div.card.row",
      {},
      h("p.grow", {}, "The server was started in ", h("code", {}, path), ", which is not one of your projects."),
      h("button", { onclick: action(() => post("/projects", { path }).then(refresh)) }, "Add it"),
    );
  }

  return {
    title: () => "Workflows",
    listen: () => ({ workflows: true, project: watched }),
    load() {
      server.refresh();
      refresh();
    },
    heard: (event) => event.changed === "workflows" && refresh(),
    view: () => [heading("Workflows", null, registry && projectSwitcher(registry, refresh)), offer(), loaded(files, lists)],
  };
}
