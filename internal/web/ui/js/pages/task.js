/** @import {RoostReviewChanges, RoostReviewSent, RoostTaskMerged, RoostTaskState} from "../../api" */
/** @import {Page} from "../app.js" */
import { action, fields, formOf, go, Resource, say } from "../app.js";
import { h } from "../dom.js";
import { diffView, tally } from "../parts/diff.js";
import { confirm, empty, heading, loaded, submitOnChord } from "../parts/widgets.js";
import { get, post } from "../server.js";
import { counted } from "../words.js";

// Each reading runs git, and a working agent makes many events.
const gitPause = 500;

/**
 * @param {URLSearchParams} _
 * @param {string} id
 * @returns {Page}
 */
export function taskPage(_, id) {
  const path = `/tasks/${encodeURIComponent(id)}`;
  /** @type {Resource<RoostReviewChanges>} */
  const changes = new Resource(() => get(`${path}/diff`), gitPause);
  /** @type {Resource<RoostTaskState>} */
  const status = new Resource(() => get(path), gitPause);
  const diff = diffView(
    (comment) => post(`${path}/comments`, comment),
    (comment) => post(`${path}/comments/${comment.id}`, undefined, "DELETE"),
  );

  function load() {
    changes.refresh();
    status.refresh();
  }

  const send = action(async (event) => {
    /** @type {RoostReviewSent} */
    const sent = await post(`${path}/send`, fields(event));
    formOf(event).reset();
    say(`Sent ${sent.comments ? counted(sent.comments, "comment") : "the note"} to ${sent.agent}.`);
  });

  const merge = action(async () => {
    /** @type {RoostTaskState} */
    const { dirty, target } = await get(path);
    const body = [
      h("p", {}, "Once it is merged, its tabs close and its worktree is removed."),
      dirty &&
        h(
          "label.field",
          {},
          h("span", {}, "Commit message for its uncommitted work"),
          h("input", { name: "commit", required: true, value: changes.value?.name }),
        ),
    ];
    const answer = await confirm({ title: `Merge into ${target}?`, body, yes: "Merge", no: "Not yet" });
    if (!answer) return;
    /** @type {RoostTaskMerged} */
    const merged = await post(`${path}/merge`, Object.fromEntries(answer));
    go("/agents");
    say(`Merged ${counted(merged.merged, "commit")} into ${merged.target}.`);
  });

  /** @param {RoostReviewChanges} review */
  function sendForm({ comments, agent }) {
    const label = comments.length > 0 ? `Send ${counted(comments.length, "comment")}` : "Send";
    if (!agent) return h("p.muted", {}, "No agent runs in this task, so comments are kept until one does.");
    return h(
      "form.card.row.reply",
      { onsubmit: send, onkeydown: submitOnChord },
      h("textarea.grow", {
        name: "note",
        rows: 1,
        required: comments.length === 0,
        placeholder: `A note for ${agent}`,
        "aria-label": "Note",
      }),
      h("button", { class: comments.length > 0 && "primary" }, label),
    );
  }

  /** @param {RoostReviewChanges} review */
  function view(review) {
    const { name, files, base, agent_tab_id } = review;
    const sum = (/** @type {"additions" | "deletions"} */ kind) => files.reduce((total, file) => total + file[kind], 0);
    const tab = agent_tab_id ?? status.value?.tab_id;
    // Uncommitted work is no obstacle, as merging offers to commit it.
    const obstacle = status.value?.blocker !== "dirty" && status.value?.hint;
    return [
      heading(
        name,
        [`${counted(files.length, "file")} against ${base} `, tally(sum("additions"), sum("deletions"))],
        h("button", { onclick: load }, "Refresh"),
        tab && h("a.button", { href: `/tabs/${tab}` }, "Terminal"),
        h("button.primary", { onclick: merge }, "Merge…"),
      ),
      obstacle && h("p.card.question", {}, obstacle),
      sendForm(review),
      files.length > 0
        ? h("small", {}, "Choose a line's number to comment on it.")
        : empty("No changes yet", "What the agent writes appears here."),
      diff(review),
    ];
  }

  return {
    title: () => changes.value?.name ?? "Task",
    load,
    heard: (event) => event.changed === "roost" && load(),
    view: () => loaded(changes, view),
  };
}
