/** @import {Definition, Input, Run, StartRequest} from "../../api" */
import { action, fields, go } from "../app.js";
import { h } from "../dom.js";
import { explain, post } from "../server.js";
import { dollars } from "../words.js";
import { problem, submitOnChord } from "./widgets.js";

/**
 * @param {StartRequest} which Names the workflow.
 */
export function startForm(which) {
  let failure = "";

  const start = action(async (event) => {
    const { usd, tokens, ...inputs } = fields(event);
    const given = Object.entries(inputs).filter(([, text]) => text !== "");
    const typed = Object.fromEntries(given.map(([name, text]) => [name.slice("input.".length), text]));
    try {
      /** @type {Run} */
      const run = await post("/runs", { ...which, typed, cap: { usd: Number(usd), tokens: Number(tokens) } });
      go(`/runs/${run.runId}`);
    } catch (error) {
      failure = explain(error);
    }
  });

  /** @param {Definition} definition */
  return ({ inputs, cap }) =>
    h(
      "form.card.stack",
      { onsubmit: start, onkeydown: submitOnChord },
      inputs.length > 0 ? inputs.map(field) : h("p.muted", {}, "This workflow takes no inputs."),
      h(
        "details",
        {},
        h("summary", {}, "Spending cap", cap.usd && `: ${dollars(cap.usd)}`),
        h(
          "div.row",
          {},
          h(
            "label.field.grow",
            {},
            h("span", {}, "Dollars"),
            h("input", { name: "usd", type: "number", min: 0.0001, step: "any", placeholder: cap.usd ?? "none" }),
          ),
          h(
            "label.field.grow",
            {},
            h("span", {}, "Tokens"),
            h("input", { name: "tokens", type: "number", min: 1, placeholder: cap.tokens ?? "none" }),
          ),
        ),
      ),
      failure && problem(failure),
      h("button.primary", {}, "Start run"),
    );
}

/** @param {Input} input */
function field(input) {
  const kind = input.type === "array" || input.type === "object" ? `${input.type}, as JSON` : input.type;
  const note = [input.required && !input.default ? "required" : "", kind].filter(Boolean).join(" · ");
  return h(
    "label.field",
    { key: input.name },
    h("span", {}, input.name, " ", h("small", {}, note)),
    control(input),
    input.description && h("small", {}, input.description),
  );
}

/** @param {Input} input */
function control({ name, type, required, choices, default: initial }) {
  const common = { name: `input.${name}`, required: required && !initial };
  const options = choices ?? (type === "boolean" ? ["true", "false"] : undefined);
  if (options) {
    const all = initial ? options : ["", ...options];
    return h(
      "select",
      common,
      all.map((value) => h("option", { value, selected: value === initial }, value)),
    );
  }
  if (type === "integer" || type === "number") {
    return h("input", { ...common, type: "number", step: type === "number" ? "any" : 1, value: initial, placeholder: initial });
  }
  return h("textarea", { ...common, rows: 2, defaultValue: initial ?? "", placeholder: initial });
}
