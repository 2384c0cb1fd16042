/** @import {RoostInbox, RoostProject, RoostTabListResult, RoostTask, RoostTasks} from "../../api" */
/** @import {Page} from "../app.js" */
import { inbox, Resource } from "../app.js";
import { h } from "../dom.js";
import { agentCard, askCard } from "../parts/inbox.js";
import { empty, heading, loaded, section } from "../parts/widgets.js";
import { get } from "../server.js";
import { baseName } from "../words.js";

/** @returns {Page} */
export function agentsPage() {
  /** @type {Resource<RoostTabListResult>} */
  const tabs = new Resource(() => get("/tabs"), 250);
  /** @type {Resource<RoostTasks>} */
  const tasks = new Resource(() => get("/tasks"), 250);

  function load() {
    tabs.refresh();
    tasks.refresh();
  }

  function body() {
    if (inbox.refusal?.code === "no-session") {
      return empty("Roost is not running", "Start it with ", h("code", {}, "roost"), ", and its agents and tabs appear here.");
    }
    return h(
      "div.columns",
      {},
      section("Inbox", loaded(inbox, cards)),
      h(
        "div.stack",
        {},
        tasks.value?.tasks.length ? section("Tasks", h("div.card.list", {}, tasks.value.tasks.map(taskRow))) : null,
        section(
          "Tabs",
          loaded(tabs, ({ projects }) => h("div.card.list", {}, projects.map(projectRows))),
        ),
      ),
    );
  }

  return {
    title: () => "Agents",
    load,
    heard: (event) => event.changed === "roost" && load(),
    view: () => [heading("Agents", null), body()],
  };
}

/** @param {RoostInbox} all */
function cards({ asks, items }) {
  if (asks.length + items.length === 0) return empty("Nothing needs you", "Agents that run in Roost's tabs appear here.");
  // Oldest first, so that a new dialog does not slide under a finger that is about to approve another.
  const waiting = items.filter((item) => item.state === "needs-input").sort((a, b) => a.updated_at - b.updated_at);
  return [waiting.map(agentCard), asks.map(askCard), items.filter((item) => !waiting.includes(item)).map(agentCard)];
}

/** @param {RoostTask} task */
function taskRow({ task_id, name, repo, agent }) {
  return h(
    "a.row",
    { key: task_id, href: `/tasks/${task_id}` },
    h("strong.grow.clip", {}, name),
    h("span.muted", {}, `${baseName(repo)} · ${agent}`),
  );
}

/** @param {RoostProject} project */
function projectRows({ id, name, tabs }) {
  return [
    h("h3", { key: id }, name),
    tabs.map((tab) =>
      h(
        "a.row",
        { key: tab.id, href: `/tabs/${tab.id}` },
        h("i.dot", { "data-state": tab.ownership && tab.agent_lifecycle }),
        h("span.grow.clip", {}, tab.title || tab.cwd),
        h("span.muted", {}, tab.ownership?.source),
      ),
    ),
  ];
}
