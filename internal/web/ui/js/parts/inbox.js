/** @import {RoostAsk, RoostInboxItem, RoostRespondParams} from "../../api" */
import { action, fields, formOf, inbox, say } from "../app.js";
import { h } from "../dom.js";
import { post } from "../server.js";
import { question } from "./question.js";
import { badge, submitOnChord } from "./widgets.js";

// A rule across a terminal would fold into several lines on a phone.
const wideRule = /([─╌━═]{20})[─╌━═]+/g;

/** @param {RoostAsk} ask */
export function askCard({ id, kind, source, title, body, choices, tab_id }) {
  const heading = [badge("paused", source), h("strong.grow", {}, title), tab_id && h("a", { href: `/tabs/${tab_id}` }, "Terminal")];
  return question({ key: `ask ${id}`, title: heading, body, choices, note: kind === "question" }, (choice, note) =>
    post("/inbox/answers", { id, choice, note }),
  );
}

/**
 * Answers what the person has read, and nothing that the agent has asked since.
 * @param {RoostInboxItem} item
 * @param {Partial<RoostRespondParams>} answer
 */
function respond({ tab_id, updated_at }, answer) {
  return post("/inbox/responses", { tab_id, updated_at, ...answer }).finally(() => inbox.refresh());
}

/** @param {RoostInboxItem} item */
export function agentCard(item) {
  const preview = item.preview?.join("\n").replaceAll(wideRule, "$1").trimEnd();
  const showsScreen = preview && (!item.message || item.state === "needs-input");
  return h(
    "article.card.stack",
    { key: item.tab_id, class: item.state === "needs-input" && "question" },
    h(
      "div.row",
      {},
      badge(item.state, item.state.replace("-", " ")),
      h("strong.agent-name", {}, item.label),
      h("a", { href: `/tabs/${item.tab_id}` }, "Terminal"),
    ),
    item.dialog ? dialog(item) : [item.message && h("p.prompt", {}, item.message), showsScreen && h("div.well", {}, h("pre", {}, preview))],
    item.unreadable && verdicts(item, true),
    // Hidden rather than gone, so that a dialog does not take a half-typed reply with it.
    replyForm(item, Boolean(item.dialog)),
  );
}

/**
 * @param {RoostInboxItem} item
 * @param {string} selector
 * @param {string} label
 * @param {Partial<RoostRespondParams>} answer
 */
function button(item, selector, label, answer) {
  return h(selector, { onclick: action(() => respond(item, answer)) }, label);
}

/**
 * @param {RoostInboxItem} item
 * @param {boolean} approvable
 */
function verdicts(item, approvable) {
  return h(
    "div.row.choices",
    { key: String(item.updated_at) },
    approvable && button(item, "button.primary", "Approve", { response: "approve" }),
    button(item, "button.danger", "Deny", { response: "deny" }),
  );
}

/** @param {RoostInboxItem} item */
function dialog(item) {
  const { kind, text = [], options = [], cut } = item.dialog ?? {};
  const choices = h(
    "div.options",
    {},
    options.map((option, index) => button(item, "button", `${index + 1}. ${option}`, { option: index + 1 })),
  );
  const permission = kind === "permission";
  return h(
    "div.stack",
    { key: String(item.updated_at) },
    h("div.well.whole", {}, h("pre", {}, text.join("\n"))),
    cut && h("p.muted", {}, "The agent shows only part of this. Open its terminal to read all of it and answer there."),
    !cut && !permission && choices,
    verdicts(item, !cut && permission),
    !cut && permission && h("details", {}, h("summary", {}, "All its options"), choices),
  );
}

/**
 * @param {RoostInboxItem} item
 * @param {boolean} hidden
 */
function replyForm(item, hidden) {
  const reply = action(async (event) => {
    await respond(item, { text: fields(event).text ?? "" });
    formOf(event).reset();
    say(`Sent to ${item.agent}.`);
  });
  return h(
    "form.row.reply",
    { onsubmit: reply, onkeydown: submitOnChord, hidden },
    h("textarea.grow", {
      name: "text",
      rows: 1,
      required: true,
      placeholder: `Reply to ${item.agent}`,
      "aria-label": `Reply to ${item.label}`,
    }),
    h("button", {}, "Send"),
  );
}
