/** @import {RoostComment, RoostDiffLine, RoostFileDiff, RoostReviewChanges} from "../../api" */
import { action, fields, redraw } from "../app.js";
import { h } from "../dom.js";
import { submitOnChord } from "./widgets.js";

// Files past this many lines start closed.
const linesOpenAtFirst = 2000;

/** @param {{path: string, line: number, removed?: boolean}} comment */
const placeOf = ({ path, line, removed }) => `${removed ? "-" : "+"}${line} ${path}`;

/**
 * A task's changes, with comments on their lines.
 * @param {(comment: RoostComment) => Promise<unknown>} save
 * @param {(comment: RoostComment) => Promise<unknown>} remove
 */
export function diffView(save, remove) {
  /** @type {Map<string, boolean>} The files that the person has opened or closed. */
  const chosen = new Map();
  /** @type {Map<string, RoostComment>} The comments being written, by place. */
  const drafts = new Map();

  /** @param {RoostComment} comment */
  function write(comment) {
    if (!drafts.has(placeOf(comment))) drafts.set(placeOf(comment), { ...comment });
    redraw();
  }

  /** @param {RoostComment} draft */
  function editor(draft) {
    const close = () => {
      drafts.delete(placeOf(draft));
      document.getElementById(placeOf(draft))?.focus();
      redraw();
    };
    const onsubmit = action(() => save(draft).then(close));
    const oninput = (/** @type {Event} */ event) => Object.assign(draft, fields(event));
    const mounted = (/** @type {HTMLElement} */ field) => field.focus();
    return h(
      "form.comment.stack",
      {
        key: `draft ${placeOf(draft)}`,
        onsubmit,
        oninput,
        onkeydown: (event) => (event.key === "Escape" ? close() : submitOnChord(event)),
      },
      h("textarea", {
        name: "text",
        rows: 2,
        required: true,
        "aria-label": `Comment on line ${draft.line}`,
        defaultValue: draft.text,
        mounted,
      }),
      h("div.row", {}, h("button.primary", {}, "Save comment"), h("button", { type: "button", onclick: close }, "Discard")),
    );
  }

  /** @param {RoostComment} comment */
  function saved(comment) {
    if (drafts.get(placeOf(comment))?.id === comment.id) return null;
    return h(
      "div.comment.row",
      { key: comment.id },
      h("p.grow.prompt", {}, comment.text),
      h(
        "div",
        {},
        h("button.quiet", { onclick: () => write(comment) }, "Edit"),
        h("button.quiet", { onclick: action(() => remove(comment)) }, "Delete"),
      ),
    );
  }

  /** @param {RoostReviewChanges} changes */
  return ({ files, comments }) => {
    // Each is taken out as its line is drawn. Those that are left have no line on show.
    const unplaced = Map.groupBy([...comments, ...drafts.values()], placeOf);
    /** @param {RoostComment} comment */
    const remark = (comment) => (drafts.get(placeOf(comment)) === comment ? editor(comment) : saved(comment));

    /**
     * @param {string} path
     * @param {RoostDiffLine} line
     * @param {boolean} first
     */
    function row(path, line, first) {
      const comment = { path, line: line.new ?? line.old ?? 0, removed: !line.new, source: line.text, text: "" };
      const place = placeOf(comment);
      const here = unplaced.get(place)?.some((c) => c.outdated) ? undefined : unplaced.get(place);
      if (here) unplaced.delete(place);
      const [kind, sign] = !line.old ? ["added", "+"] : !line.new ? ["removed", "−"] : ["", ""];
      const label = `Comment on ${comment.removed ? "old " : ""}line ${comment.line}`;
      return [
        h(
          "div.line",
          { class: kind },
          h("button.number", { id: place, tabindex: first ? 0 : -1, "aria-label": label, onclick: () => write(comment) }, comment.line),
          h("span", { "data-sign": sign }, line.text.replace(/\r$/, "")),
        ),
        here?.map(remark),
      ];
    }

    let linesLeft = linesOpenAtFirst;
    const cards = files.map((file) => {
      const { path, hunks = [] } = file;
      linesLeft -= hunks.reduce((sum, hunk) => sum + hunk.lines.length, 0);
      const open = chosen.get(path) ?? linesLeft >= 0;
      const toggle = () => {
        chosen.set(path, !open);
        redraw();
      };
      return h(
        "section.card.diff",
        { key: path, onkeydown: moveAmongLines },
        h("button.step", { "aria-expanded": String(open), onclick: toggle }, fileHeading(file)),
        open && hunks.map((hunk, i) => [h("div.hunk", {}, hunk.header), hunk.lines.map((line, j) => row(path, line, i + j === 0))]),
        open && hunks.length === 0 && h("p.hunk", {}, withoutLines(file)),
      );
    });
    const others = [...unplaced.values()].flat().map((c) => [h("div.hunk", {}, `${c.path}:${c.line} ${c.source ?? ""}`), remark(c)]);
    return [others.length > 0 && h("section.card.diff", {}, h("p.step", {}, "Comments on lines that are not on show"), others), cards];
  };
}

/** @param {RoostFileDiff} file */
function fileHeading({ path, old_path, status, additions, deletions, old_mode, mode }) {
  return [
    h("code.grow", {}, old_path && `${old_path} → `, path),
    old_mode && mode && h("span.tag", {}, `${old_mode} → ${mode}`),
    status !== "modified" && h("span.tag", {}, status),
    tally(additions, deletions),
  ];
}

/**
 * @param {number} additions
 * @param {number} deletions
 */
export function tally(additions, deletions) {
  return h("span.figure", {}, h("span.plus", {}, `+${additions}`), " ", h("span.minus", {}, `−${deletions}`));
}

/** @param {RoostFileDiff} file */
function withoutLines({ binary, too_large }) {
  if (binary) return "A binary file.";
  return too_large ? "Too large to show." : "No lines have changed.";
}

/**
 * A file is one stop for Tab, and the arrows go through its lines.
 * @param {KeyboardEvent} event
 */
function moveAmongLines(event) {
  const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
  const lines = step && [.../** @type {Element} */ (event.currentTarget).querySelectorAll("button.number")];
  const at = lines ? lines.indexOf(/** @type {Element} */ (event.target)) : -1;
  if (!step || !lines || at < 0) return;
  event.preventDefault();
  /** @type {HTMLElement | undefined} */ (lines[at + step])?.focus();
}
