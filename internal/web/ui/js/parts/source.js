/** @import {Diagnostic} from "../../api" */
import { h } from "../dom.js";

/**
 * A workflow's text, with each fault under its line.
 * @param {string} text
 * @param {Diagnostic[]} faults
 */
export function source(text, faults = []) {
  const lines = text.replace(/\n$/, "").split("\n");
  const byLine = Map.groupBy(faults, (fault) => Math.min(Math.max(fault.line, 1), lines.length));
  return h(
    "div.card.source",
    {},
    lines.map((line, index) => {
      const here = byLine.get(index + 1);
      return [
        h("div.line", { class: here && "faulty", "data-number": index + 1 }, h("span", {}, coloured(line))),
        here?.map((fault) => h("p.fault", {}, fault.message, " ", h("span.muted", {}, fault.suggestion))),
      ];
    }),
  );
}

/**
 * Marks comments, keys and expressions, which is all that one line can tell.
 * @param {string} line
 */
function coloured(line) {
  if (/^\s*#/.test(line)) return h("span.muted", {}, line);
  const key = /^\s*(?:- )?[\w-]+:(?= |$)/.exec(line)?.[0] ?? "";
  const parts = line.slice(key.length).split(/(\{\{[^{]*?\}\})/);
  return [h("span.key", {}, key), parts.map((part, index) => (index % 2 ? h("span.expression", {}, part) : part))];
}
