/** @import {List as Registry, Project} from "../../api" */
import { action, fields, formOf } from "../app.js";
import { h } from "../dom.js";
import { post } from "../server.js";

const trash = "M3 4.5h10M6.5 4.5v-2h3v2M4.5 4.5l.6 9h5.8l.6-9M7 7v4M9 7v4";

/**
 * @param {Registry} registry
 * @param {() => void} changed
 */
export function projectSwitcher({ projects, active }, changed) {
  /**
   * @param {string} route
   * @param {string} path
   */
  const change = (route, path) => post(route, { path }).then(changed);
  const close = () => document.getElementById("projects")?.hidePopover();

  /** @param {Project} project */
  const row = ({ name, path }) =>
    h(
      "li.row",
      { key: path },
      h(
        "button.quiet.grow.project",
        { "aria-current": path === active && "true", onclick: action(() => change("/projects/activate", path).then(close)) },
        h("strong", {}, name),
        h("small", {}, path),
      ),
      h(
        "button.quiet",
        { "aria-label": `Remove ${name}`, title: "Remove from this list", onclick: action(() => change("/projects/remove", path)) },
        h("svg.icon", { viewBox: "0 0 16 16" }, h("path", { d: trash })),
      ),
    );

  const add = action(async (event) => {
    await change("/projects", fields(event).path ?? "");
    formOf(event).reset();
    close();
  });

  const name = projects.find((project) => project.path === active)?.name;
  return [
    h("button.switcher", { popovertarget: "projects" }, h("span.muted", {}, "Project"), name ?? "None"),
    h(
      "div.card.stack.projects",
      { id: "projects", popover: true },
      h("h2", {}, "Projects"),
      projects.length > 0 ? h("ul", {}, projects.map(row)) : h("p.muted", {}, "Add a repository to see its own workflows."),
      h(
        "form.row",
        { onsubmit: add },
        h("input.grow", {
          name: "path",
          required: true,
          placeholder: "~/code/project",
          "aria-label": "Path of a project",
          autocapitalize: "off",
        }),
        h("button", {}, "+ Add"),
      ),
    ),
  ];
}
