/** @import {Resource} from "../app.js" */
/** @import {Child} from "../dom.js" */
import { h, patch } from "../dom.js";

/**
 * A word for a state, in that state's colour.
 * @param {string} state
 */
export const badge = (state, word = state) => h("span.badge", { "data-state": state }, word);

/**
 * @param {string} title
 * @param {Child[]} hint
 */
export const empty = (title, ...hint) => h("div.card.empty", {}, h("strong", {}, title), h("p", {}, hint));

/** @param {Child[]} text */
export const problem = (...text) => h("p.problem", { role: "alert" }, text);

/**
 * @param {string} title
 * @param {Child[]} content
 */
export const section = (title, ...content) => h("section.stack", { key: title }, h("h2", {}, title), content);

/**
 * @param {Child} title
 * @param {Child} subtitle
 * @param {Child[]} controls
 */
export function heading(title, subtitle, ...controls) {
  const words = h("div.grow", {}, h("h1", {}, title), subtitle && h("p.muted", {}, subtitle));
  return h("div.heading", {}, words, h("div.row", {}, controls));
}

/**
 * Shows a resource once it has come, or why it has not.
 * @template T
 * @param {Resource<T>} resource
 * @param {(value: T) => Child} view
 */
export function loaded(resource, view) {
  if (resource.value !== undefined) return [view(resource.value)];
  return resource.refusal ? problem(resource.refusal.message) : h("p.loading.muted", {}, "Loading…");
}

/**
 * Has Ctrl+Enter or Cmd+Enter submit a form from a field of several lines.
 * @param {KeyboardEvent} event
 */
export function submitOnChord(event) {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
    /** @type {HTMLTextAreaElement} */ (event.target).form?.requestSubmit();
  }
}

/**
 * Asks before something that cannot be undone.
 * @param {{title: string, body: Child, yes: string, no: string}} question
 * @returns {Promise<FormData | undefined>} The body's fields, if the answer is yes.
 */
export function confirm({ title, body, yes, no }) {
  const dialog = document.body.appendChild(document.createElement("dialog"));
  dialog.ariaLabel = title;
  patch(dialog, [
    h(
      "form.stack",
      { method: "dialog" },
      h("h2", {}, title),
      body,
      h("div.row.end", {}, h("button", { type: "button", onclick: () => dialog.close() }, no), h("button.primary", { value: "yes" }, yes)),
    ),
  ]);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(dialog.returnValue === "yes" ? new FormData(dialog.querySelector("form") ?? undefined) : undefined);
    };
  });
}
