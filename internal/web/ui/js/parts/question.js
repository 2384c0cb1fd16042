/** @import {Child} from "../dom.js" */
import { action, fields } from "../app.js";
import { h } from "../dom.js";

/**
 * A question for a person, with a button for each answer and room for a note.
 * @param {{key: string, title: Child, body: string, choices: string[], note: boolean}} question
 * @param {(choice: string, note?: string) => Promise<unknown>} answer
 */
export function question({ key, title, body, choices, note }, answer) {
  return h(
    "form.card.stack.question",
    { key },
    h("div.row", {}, title),
    body && h("p.prompt", {}, body.trimEnd()),
    note && h("textarea", { name: "note", rows: 2, placeholder: "A note, if you like", "aria-label": "Note" }),
    h(
      "div.row.choices",
      {},
      choices.map((choice, index) =>
        h(
          "button",
          { type: "button", class: index === 0 && "primary", onclick: action((event) => answer(choice, fields(event).note)) },
          choice,
        ),
      ),
    ),
  );
}
