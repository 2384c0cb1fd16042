/** @import {Node as RunNode, Trace as TracePage, Update} from "../../api" */
/** @import {Child} from "../dom.js" */
import { Resource, redraw } from "../app.js";
import { h } from "../dom.js";
import { address, credentials, get } from "../server.js";
import { brief, dollars, duration } from "../words.js";
import { plainText, value } from "./value.js";
import { loaded, problem } from "./widgets.js";

const pageSize = 50;
const keptText = 60_000;

/** A run's nodes, as its updates tell of them. */
export class Trace {
  /** @type {Map<number, RunNode>} */
  #nodes = new Map();
  /** @type {Map<number, number[]>} By parent. */
  #children = new Map();
  /** @type {Map<number, string>} What running nodes have written. */
  #texts = new Map();
  /** @type {Map<number, {stage: string, whole: Resource<TracePage>}>} Inputs and outputs, read when a node is opened. */
  #details = new Map();
  /** @type {Map<number, boolean>} The nodes that the person has opened or closed. */
  #chosen = new Map();
  /** @type {Map<number, number>} How many children of a parent are on show. */
  #shown = new Map();
  /** @type {Map<string, RunNode>} */
  visits = new Map();
  /** @type {Map<string, Set<string>>} */
  taken = new Map();
  #path;

  /** @param {string} path The run's, in the API. */
  constructor(path) {
    this.#path = path;
  }

  /** @param {Update} update */
  apply({ nodes = [], texts = [] }) {
    for (const node of nodes) {
      const parent = node.parent ?? 0;
      if (!this.#children.has(parent)) this.#children.set(parent, []);
      if (!this.#nodes.has(node.id)) this.#children.get(parent)?.push(node.id);
      this.#nodes.set(node.id, node);
      if (node.status === "completed") this.#texts.delete(node.id);
      if (parent !== 0) continue;
      if (node.id >= (this.visits.get(node.name)?.id ?? 0)) this.visits.set(node.name, node);
      if (node.next) this.taken.set(node.name, (this.taken.get(node.name) ?? new Set()).add(node.next));
    }
    for (const { node, text, reset } of texts) {
      this.#texts.set(node, ((reset ? "" : (this.#texts.get(node) ?? "")) + text).slice(-keptText));
    }
  }

  /** Reads again what a dropped connection left unread. */
  retry() {
    for (const { whole } of this.#details.values()) if (!whole.value) whole.refresh();
  }

  /**
   * Opens the last visit to a state.
   * @param {string} state
   */
  choose = (state) => {
    const id = this.visits.get(state)?.id ?? 0;
    const steps = this.#children.get(0) ?? [];
    this.#chosen.set(id, true);
    this.#shown.set(0, Math.max(this.#shown.get(0) ?? pageSize, steps.length - steps.indexOf(id)));
    redraw();
    requestAnimationFrame(() => document.getElementById(`node-${id}`)?.focus());
  };

  /**
   * Lists the newest of a parent's nodes.
   * @returns {Child}
   */
  view(parent = 0) {
    const ids = this.#children.get(parent) ?? [];
    const shown = this.#shown.get(parent) ?? pageSize;
    const more = () => {
      this.#shown.set(parent, 2 * shown);
      redraw();
    };
    const nodes = ids.slice(-shown).flatMap((id) => this.#nodes.get(id) ?? []);
    const latest = parent === 0 ? nodes.findLast((node) => node.type !== "end" && node.type !== "human") : undefined;
    return h(
      "ol.card.steps",
      { hidden: ids.length === 0 },
      ids.length > shown && h("li", {}, h("button.quiet", { onclick: more }, `Show earlier (${ids.length - shown})`)),
      nodes.map((node) => this.#step(node, node === latest || node.status === "running" || node.status === "failed")),
    );
  }

  /**
   * @param {RunNode} node
   * @param {boolean} ofInterest
   */
  #step(node, ofInterest) {
    const open = this.#chosen.get(node.id) ?? ofInterest;
    const toggle = () => {
      this.#chosen.set(node.id, !open);
      redraw();
    };
    const notes = [
      node.type,
      node.visit > 1 && `visit ${node.visit}`,
      node.attempt > 1 && `attempt ${node.attempt}`,
      node.parts && `${this.#children.get(node.id)?.length ?? 0} of ${node.parts}`,
      node.status === "completed" ? node.transition !== "done" && node.transition : node.status,
    ];
    return h(
      "li",
      { key: String(node.id) },
      h(
        "button.step",
        { id: `node-${node.id}`, "aria-expanded": String(open), onclick: toggle },
        h("i.dot", { "data-state": node.status }),
        h("span.grow.clip", {}, h("strong", {}, node.name), " ", h("span.muted", {}, notes.filter(Boolean).join(" · "))),
        node.cost?.totalCostUsd ? h("span.figure", {}, dollars(node.cost.totalCostUsd)) : null,
        h("span.figure.muted", {}, duration(node)),
      ),
      open && h("div.detail.stack", {}, this.#detail(node)),
    );
  }

  /** @param {RunNode} node */
  #detail(node) {
    const { cost, worker, waitsFor, tabId, error } = node;
    const text = this.#texts.get(node.id);
    const facts = [
      cost?.outputTokens && `${brief(cost.inputTokens)} tokens in, ${brief(cost.outputTokens)} out`,
      worker && `on ${worker}`,
      waitsFor,
    ];
    const parts = this.#children.has(node.id);
    const whole = this.#whole(node);
    const { input, output } = whole.value?.nodes[0] ?? {};
    return [
      error && problem(error),
      loaded(whole, () => input !== undefined && labelled("Input", value(input))),
      output === undefined && text && labelled("Output so far", plainText(text), "following"),
      parts && this.view(node.id),
      output !== undefined && output !== null && labelled("Output", value(output)),
      h(
        "div.row",
        {},
        h("small.grow", {}, facts.filter(Boolean).join(" · ")),
        tabId && h("a", { href: `/tabs/${encodeURIComponent(tabId)}` }, "Terminal"),
        h(
          "a.small",
          { href: address(`/api${this.#path}/nodes`, { after: node.id - 1, limit: 1, ...credentials() }), target: "_blank" },
          "JSON",
        ),
      ),
    ];
  }

  /** @param {RunNode} node */
  #whole({ id, status, attempt }) {
    const known = this.#details.get(id);
    const whole = known?.whole ?? new Resource(() => get(`${this.#path}/nodes`, { after: id - 1, limit: 1 }));
    const stage = `${status} ${attempt}`;
    if (known?.stage !== stage) {
      this.#details.set(id, { stage, whole });
      whole.refresh();
    }
    return whole;
  }
}

/**
 * @param {string} label
 * @param {Child} content
 */
export function labelled(label, content, kind = "") {
  return h("div", {}, h("h3", {}, label), h("div.well", { class: kind }, content));
}
