/** @import {Key, RoostTabListResult} from "../../api" */
/** @import {Page} from "../app.js" */
import { Resource, redraw } from "../app.js";
import { h } from "../dom.js";
import { ctrl, key, keyOf, shift } from "../parts/keys.js";
import { pointer } from "../parts/pointer.js";
import { Terminal } from "../parts/terminal.js";
import { badge } from "../parts/widgets.js";
import { get } from "../server.js";

/** @type {[string, string, Key][]} What a phone's keyboard lacks. */
const extraKeys = [
  ["Esc", "Escape", key("Escape")],
  ["Tab", "Tab", key("Tab")],
  ["⇧Tab", "Shift+Tab", key("Tab", shift)],
  ["^C", "Ctrl+C", key("c", ctrl)],
  ["←", "Left", key("ArrowLeft")],
  ["↓", "Down", key("ArrowDown")],
  ["↑", "Up", key("ArrowUp")],
  ["→", "Right", key("ArrowRight")],
  ["↵", "Enter", key("Enter")],
];

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * Keeps the cursor's row in sight on a screen that is larger than the page.
 * @param {HTMLElement} cursor
 */
const reveal = (cursor) => cursor.scrollIntoView({ block: "nearest", inline: "nearest" });

/**
 * @param {URLSearchParams} _
 * @param {string} id
 * @returns {Page}
 */
export function tabPage(_, id) {
  const terminal = new Terminal(id);
  /** @type {Resource<RoostTabListResult>} */
  const tabs = new Resource(() => get("/tabs"), 500);
  const tab = () => tabs.value?.projects.flatMap((project) => project.tabs).find((tab) => tab.id === id);
  const gestures = pointer(terminal, () => byId("keys").focus({ preventScroll: true }));
  let fitted = false;
  let ctrlHeld = false;

  function fit() {
    const ruler = document.getElementById("ruler")?.getBoundingClientRect();
    if (!ruler) return;
    const { clientWidth, clientHeight } = byId("viewport");
    const size = { cols: Math.floor(clientWidth / (ruler.width / 100)), rows: Math.floor(clientHeight / ruler.height) };
    terminal.resize(fitted ? size : { cols: 0, rows: 0 });
  }

  /** @param {Key} pressed */
  function press(pressed) {
    terminal.type({ key: ctrlHeld ? { code: pressed.code, mods: pressed.mods | ctrl } : pressed });
    ctrlHeld = false;
  }

  /** @param {KeyboardEvent} event */
  function onkeydown(event) {
    const pressed = keyOf(event);
    if (!pressed) return;
    event.preventDefault();
    const pages = event.shiftKey && { PageUp: -1, PageDown: 1 }[event.key];
    if (event.ctrlKey && (event.key === "\\" || event.key === " ")) byId("fit").focus();
    else if (pages) terminal.scrollBy(pages * (terminal.rows.length - 1));
    else press(pressed);
  }

  /** @param {Event} event */
  function oninput(event) {
    const field = /** @type {HTMLTextAreaElement} */ (event.target);
    if (event instanceof InputEvent && event.isComposing) return;
    for (const char of field.value) press(key(char === "\n" ? "Enter" : char));
    field.value = "";
  }

  /** @param {ClipboardEvent} event */
  function onpaste(event) {
    event.preventDefault();
    terminal.type({ paste: event.clipboardData?.getData("text/plain") ?? "" });
  }

  function screen() {
    const { screen, font } = terminal;
    const at = { "--x": screen?.cursor?.x ?? 0, "--y": screen?.cursor?.y ?? 0 };
    const style = {
      "--cols": screen?.cols ?? 80,
      "--rows": screen?.rows ?? 24,
      "--size": `${font?.size ?? 13}px`,
      "--family": font?.family ? JSON.stringify(font.family) : "",
      "--ink": screen?.foreground ?? "",
      "--paper": screen?.background ?? "",
    };
    const mounted = (/** @type {HTMLElement} */ field) => field.addEventListener("compositionend", oninput);
    const typing = { onkeydown, oninput, onpaste, mounted };
    const plain = { autocapitalize: "off", autocomplete: "off", autocorrect: "off", spellcheck: "false" };
    return h(
      "div.terminal",
      { style, class: [fitted && "fitted", terminal.trouble && "stale"].filter(Boolean).join(" ") },
      h("i", { id: "ruler" }),
      h(
        "div.viewport",
        { id: "viewport", tabindex: -1, mounted: watchViewport },
        h(
          "div.screen",
          { onclick: gestures.click },
          h("div.rows", {}, terminal.rows),
          screen?.cursor && h("i.cursor", { key: String(screen.cursor.y), style: at, mounted: reveal }),
          h("textarea", { id: "keys", style: at, "aria-label": "Terminal input", "aria-describedby": "way-out", ...plain, ...typing }),
        ),
      ),
    );
  }

  /** @param {HTMLElement} viewport */
  function watchViewport(viewport) {
    new ResizeObserver(fit).observe(viewport);
    gestures.scrollWith(viewport);
  }

  function keyBar() {
    // A tap on one of these must not take the focus, or the phone's keyboard would close.
    const onmousedown = (/** @type {MouseEvent} */ event) => event.preventDefault();
    const holdCtrl = () => {
      ctrlHeld = !ctrlHeld;
      redraw();
    };
    return h(
      "div.key-bar",
      { onmousedown },
      h("button", { "aria-pressed": String(ctrlHeld), onclick: holdCtrl }, "Ctrl"),
      extraKeys.map(([face, name, sent]) => h("button", { "aria-label": name, onclick: () => press(sent) }, face)),
    );
  }

  function toggleFit() {
    fitted = !fitted;
    fit();
    redraw();
  }

  return {
    title: () => tab()?.title || "Terminal",
    load() {
      tabs.refresh();
      terminal.connect();
    },
    heard: (event) => event.changed === "roost" && tabs.refresh(),
    rest: () => terminal.close(),
    view: () => [
      h(
        "div.row.tab-heading",
        {},
        h("h1.grow.clip", {}, tab()?.title || "Terminal"),
        h("span", { role: "status" }, terminal.trouble && badge("paused", terminal.trouble)),
        terminal.scrolledBack && h("button", { onclick: () => terminal.scrollBy(Infinity) }, "Latest"),
        h(
          "button",
          { id: "fit", "aria-pressed": String(fitted), title: "Give the tab the size of this page", onclick: toggleFit },
          "Fit here",
        ),
      ),
      screen(),
      keyBar(),
      h("small", { id: "way-out" }, h("kbd", {}, "Ctrl+\\"), " leaves the terminal. ", h("kbd", {}, "Shift+PageUp"), " scrolls back."),
    ],
  };
}
