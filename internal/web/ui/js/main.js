/** @import {Page} from "./app.js" */
import { go, inbox, redraw, say, toast } from "./app.js";
import { h, patch } from "./dom.js";
import { agentsPage } from "./pages/agents.js";
import { runPage } from "./pages/run.js";
import { runsPage } from "./pages/runs.js";
import { tabPage } from "./pages/tab.js";
import { taskPage } from "./pages/task.js";
import { workflowPage } from "./pages/workflow.js";
import { workflowsPage } from "./pages/workflows.js";
import { listen, Refusal } from "./server.js";

/** @typedef {(query: URLSearchParams, id: string) => Page} Opener */
/** @type {Record<string, {section: string, list?: Opener, one?: Opener}>} */
const routes = {
  workflows: { section: "Workflows", list: workflowsPage, one: workflowPage },
  runs: { section: "Runs", list: runsPage, one: runPage },
  agents: { section: "Agents", list: agentsPage },
  tabs: { section: "Agents", one: tabPage },
  tasks: { section: "Agents", one: taskPage },
};

const root = /** @type {HTMLElement} */ (document.getElementById("app"));
let current = route();
let stream = new AbortController();
/** @type {unknown} Why the stream is down, if it is. */
let trouble;
let frame = 0;

function route() {
  const [, name, id] = location.pathname.split("/");
  const found = routes[name || "workflows"];
  const open = (id ? found?.one : found?.list) ?? workflowsPage;
  const page = open(new URLSearchParams(location.search), decodeURIComponent(id ?? ""));
  return { page, section: found?.section, path: location.pathname };
}

/** A hidden page holds no connection: a browser allows only six, and a phone cuts them anyway. */
function connect() {
  stream.abort();
  const { page } = current;
  page.rest?.();
  if (document.hidden) return;
  stream = new AbortController();
  listen(
    {
      query: () => ({ runs: false, roost: true, ...page.listen?.() }),
      opened() {
        trouble = undefined;
        inbox.refresh();
        page.load();
        redraw();
      },
      heard(event) {
        if (event.changed === "roost") inbox.refresh();
        page.heard?.(event);
      },
      lost(error) {
        trouble = error;
        // What the page asked to watch has gone, as it will find out.
        if (error instanceof Refusal && error.status === 404) page.load();
        redraw();
      },
    },
    stream.signal,
  );
}

function navigation() {
  const waiting = (inbox.value?.attention ?? 0) + (inbox.value?.asks.length ?? 0);
  return ["Workflows", "Runs", "Agents"].map((name) =>
    h(
      "a",
      { href: `/${name.toLowerCase()}`, "aria-current": name === current.section && "page" },
      name,
      name === "Agents" && waiting > 0 && h("span.count", { title: "Waiting for you" }, waiting),
    ),
  );
}

function banner() {
  if (!(trouble instanceof Refusal)) return "The connection is down. Reconnecting…";
  if (trouble.status !== 401) return trouble.message;
  return ["You are signed out. ", h("a", { href: `${location.pathname}?token=`, target: "_self" }, "Sign in again")];
}

function draw() {
  frame = 0;
  document.title = `${current.page.title()} · Roscoe`;
  patch(root, [
    h(
      "header.top",
      {},
      h(
        "a.brand",
        { href: "/", "aria-label": "Roscoe" },
        h("img", { src: import.meta.resolve("../icon.svg"), alt: "" }),
        h("span", {}, "Roscoe"),
      ),
      h("nav", { "aria-label": "Sections" }, navigation()),
    ),
    h("main.stack", { key: current.path, tabindex: -1 }, current.page.view()),
    h(
      "div.notices",
      { "aria-live": "polite" },
      toast.text &&
        h(
          "div.toast",
          { class: toast.failed && "failed" },
          h("span", {}, toast.text),
          h("button.quiet", { onclick: () => say("") }, "Close"),
        ),
      trouble !== undefined && h("p.banner", {}, banner()),
    ),
  ]);
}

addEventListener("redraw", () => {
  if (!frame) frame = requestAnimationFrame(draw);
});

addEventListener("popstate", () => {
  const before = current;
  before.page.rest?.();
  current = route();
  connect();
  draw();
  if (current.path === before.path) return;
  scrollTo(0, 0);
  root.querySelector("main")?.focus({ preventScroll: true });
});

addEventListener("click", (event) => {
  const link = event.target instanceof Element && event.target.closest("a");
  if (!link || link.target || event.defaultPrevented || event.metaKey || event.ctrlKey || event.shiftKey) return;
  event.preventDefault();
  say("");
  go(link.href);
});

for (const name of ["reconnect", "offline", "online"]) addEventListener(name, connect);
document.addEventListener("visibilitychange", connect);
connect();
draw();
