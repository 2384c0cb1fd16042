/** @import {Definition} from "../../api" */
/** @import {Box, Point, Route} from "./layout.js" */
import { h } from "../dom.js";
import { shorten } from "../words.js";
import { boxHeight, layOut, longestLabel, longestName } from "./layout.js";

const mostStates = 150;
const arrow = 7;

/**
 * @typedef {object} Progress How far a run has come.
 * @property {Map<string, {status: string, visit: number}>} visits The last visit to each state.
 * @property {Map<string, Set<string>>} taken The states that each has led to.
 * @property {(state: string) => void} choose
 */

/** @type {WeakMap<Definition, ReturnType<typeof layOut>>} */
const layouts = new WeakMap();

/**
 * @param {Definition} definition
 * @param {Progress} [progress]
 */
export function graph(definition, progress) {
  if (definition.states.length > mostStates) {
    return h("p.card.muted", {}, `A workflow of more than ${mostStates} states is not drawn.`);
  }
  const layout = layouts.get(definition) ?? layOut(definition);
  layouts.set(definition, layout);
  const { width, height } = layout;
  return h(
    "div.card.graph",
    { class: progress && "live" },
    h(
      "svg",
      { viewBox: `0 0 ${width} ${height}`, role: "group", "aria-label": "States", style: { "--width": `${width}px` } },
      layout.routes.map((route) => edge(route, progress?.taken.get(route.from.state.name)?.has(route.to.state.name))),
      layout.boxes.map((box) => stateBox(box, progress)),
    ),
  );
}

/**
 * @param {Box} box
 * @param {Progress} [progress]
 */
function stateBox({ state, x, y, width }, progress) {
  const visit = progress?.visits.get(state.name);
  const choose = () => progress?.choose(state.name);
  /** @param {KeyboardEvent} event */
  const onkeydown = (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    choose();
  };
  const ways = state.edges.map((e) => `${e.label} → ${e.to}`);
  return h(
    "g.state",
    {
      transform: `translate(${x} ${y})`,
      "data-name": state.name,
      "data-state": visit?.status,
      ...(visit && { role: "button", tabindex: 0, onclick: choose, onkeydown }),
    },
    h("title", {}, [state.name, visit?.status, state.description, ...ways].filter(Boolean).join("\n")),
    h("rect", { x: -width / 2, y: -boxHeight / 2, width, height: boxHeight, rx: state.type === "end" ? boxHeight / 2 : 9 }),
    h("text.name", { y: -2 }, shorten(state.name, longestName)),
    h("text.type", { y: 14 }, state.type, visit && visit.visit > 1 && ` ×${visit.visit}`),
  );
}

/**
 * Where an edge meets a box: on the side of its next point, and as near to it as the box allows.
 * @param {Box} box
 * @param {Point} near
 */
function port(box, near, nudge = 0) {
  const reach = box.width / 2 - (box.state.type === "end" ? 26 : 14);
  const side = Math.sign(near.y - box.y);
  const offset = reach * Math.tanh((near.x - box.x + nudge) / reach);
  return { x: box.x + offset, y: box.y + (side * boxHeight) / 2, side };
}

/**
 * @param {Route} route
 * @param {boolean} [taken]
 */
function edge({ from, to, label, points, labelled }, taken) {
  const loop = from === to ? 9 : 0;
  const between = points.slice(1, -1);
  const start = port(from, labelled, -loop);
  const tip = port(to, between.at(-1) ?? labelled, loop);
  const end = { x: tip.x, y: tip.y + tip.side * arrow };
  // Beside a state, an edge runs straight for the whole height of the box.
  const stops = between.flatMap((p) => (p.layer % 2 ? [p] : [-1, 1].map((k) => ({ x: p.x, y: p.y + (k * start.side * boxHeight) / 2 }))));
  let path = `M${start.x} ${start.y}`;
  if (loop) path += `C${labelled.x - 30} ${labelled.y} ${labelled.x + 30} ${labelled.y} ${end.x} ${end.y}`;
  else path += curve([start, ...stops, end]);
  return h(
    "g.edge",
    { class: taken && "taken" },
    h("title", {}, label),
    h("path.line", { d: path }),
    h("path.head", { d: `M${tip.x} ${tip.y}L${end.x - 4} ${end.y}h8z` }),
    label !== "done" && h("text", { x: labelled.x, y: labelled.y + 4 + loop / 2 }, shorten(label, longestLabel)),
  );
}

/**
 * A smooth path that leaves and arrives upright, and never swings past a stop.
 * @param {{x: number, y: number}[]} stops
 */
function curve(stops) {
  const slopes = stops.map((p, i) => {
    const [before, after] = [stops[i - 1], stops[i + 1]];
    if (!before || !after) return 0;
    const [a, b] = [(p.x - before.x) / (p.y - before.y), (after.x - p.x) / (after.y - p.y)];
    return a * b > 0 ? (2 * a * b) / (a + b) : 0;
  });
  return stops
    .map((p, i) => {
      const before = stops[i - 1];
      if (!before) return "";
      const dy = (p.y - before.y) / 2;
      return `C${before.x + (slopes[i - 1] ?? 0) * dy} ${before.y + dy} ${p.x - (slopes[i] ?? 0) * dy} ${p.y - dy} ${p.x} ${p.y}`;
    })
    .join("");
}
