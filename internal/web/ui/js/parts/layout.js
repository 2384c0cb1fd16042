// Lays a state machine out in layers, top to bottom. States take the even layers.
// An edge has a point in each layer that it crosses, and one of them holds its
// label, so that neither edges nor labels can run into a state.

/** @import {Definition, State} from "../../api" */
import { shorten } from "../words.js";

/** @typedef {{x: number, y: number, width: number, layer: number, weight: number, above: Point[], below: Point[]}} Point */
/** @typedef {Point & {state: State}} Box */
/** @typedef {{from: Box, to: Box, label: string, points: Point[], labelled: Point}} Route */

export const boxHeight = 46;
export const longestName = 24;
export const longestLabel = 24;
const layerHeight = 48;
const gap = 18;
const margin = 8;

/**
 * @param {number} layer
 * @param {number} width
 * @returns {Point}
 */
const point = (layer, width) => ({ x: 0, y: 0, width, layer, weight: 1, above: [], below: [] });

/** @param {Definition} definition */
export function layOut({ initial, states }) {
  /** @param {State} state */
  const widthOf = (state) => Math.max(104, 8.4 * shorten(state.name, longestName).length + 28);
  const boxes = new Map(states.map((state) => [state.name, { ...point(0, widthOf(state)), state }]));
  const order = forwardOrder(boxes, initial);
  for (const [index, box] of order.entries()) {
    for (const to of targets(boxes, box).keys()) {
      if (order.indexOf(to) > index) to.layer = Math.max(to.layer, box.layer + 2);
    }
  }
  const routes = order.flatMap((from) => [...targets(boxes, from)].map(([to, labels]) => route(from, to, labels)));

  /** @type {Point[][]} */
  const layers = [];
  for (const p of new Set([...order, ...routes.flatMap((r) => r.points)])) {
    layers[p.layer] ??= [];
    layers[p.layer]?.push(p);
  }
  untangle(layers);
  for (let pass = 0; pass < 40; pass++) for (const layer of layers) align(layer);

  const all = layers.flat();
  const left = all.reduce((least, p) => Math.min(least, p.x - p.width / 2), Infinity) - margin;
  for (const p of all) [p.x, p.y] = [p.x - left, margin + boxHeight / 2 + p.layer * layerHeight];
  const width = all.reduce((most, p) => Math.max(most, p.x + p.width / 2), 0) + margin;
  return { boxes: order, routes, width, height: (layers.length - 1) * layerHeight + boxHeight + 2 * margin };
}

/**
 * The states that one leads to, each with the labels of all the ways there.
 * @param {Map<string, Box>} boxes
 * @param {Box} from
 */
function targets(boxes, from) {
  /** @type {Map<Box, string[]>} */
  const found = new Map();
  for (const edge of from.state.edges) {
    const to = boxes.get(edge.to);
    if (to) found.set(to, [...(found.get(to) ?? []), edge.label]);
  }
  return found;
}

/**
 * An order in which only the edges that close a loop point back.
 * @param {Map<string, Box>} boxes
 * @param {string} initial
 */
function forwardOrder(boxes, initial) {
  /** @type {Box[]} */
  const finished = [];
  const seen = new Set();
  /** @param {Box | undefined} box */
  const visit = (box) => {
    if (!box || seen.has(box)) return;
    seen.add(box);
    for (const to of targets(boxes, box).keys()) visit(to);
    finished.push(box);
  };
  visit(boxes.get(initial));
  return finished.reverse();
}

/**
 * @param {Box} from
 * @param {Box} to
 * @param {string[]} labels
 * @returns {Route}
 */
function route(from, to, labels) {
  const label = labels.join(", ");
  const step = to.layer < from.layer ? -1 : 1;
  const labelled = point(from.layer + step, 6.6 * shorten(label, longestLabel).length + 8);
  const points = [from, labelled];
  for (let layer = labelled.layer + step; from !== to && layer !== to.layer; layer += step) points.push(point(layer, 0));
  // A long edge bends around the states, rather than pull them out of line.
  if (points.length > 2) for (const p of points.slice(1)) p.weight = 0.03;
  points.push(to);
  points.reduce((a, b) => {
    const [upper, lower] = a.layer < b.layer ? [a, b] : [b, a];
    upper.below.push(lower);
    lower.above.push(upper);
    return b;
  });
  return { from, to, label, points, labelled };
}

/**
 * @param {Point[]} points
 * @param {number} otherwise
 */
function middle(points, otherwise) {
  return points.length ? points.reduce((sum, p) => sum + p.weight * p.x, 0) / weightOf(points) : otherwise;
}

/** @param {Point[]} points */
const weightOf = (points) => points.reduce((sum, p) => sum + p.weight, 0);

/**
 * Sorts each layer by where its neighbours are, down and up in turn, which undoes most crossings.
 * @param {Point[][]} layers
 */
function untangle(layers) {
  for (let pass = 0; pass < 7; pass++) {
    const down = pass % 2 === 0;
    for (const layer of down ? layers : layers.toReversed()) {
      for (const p of layer) p.x = middle(down ? p.above : p.below, p.x);
      layer.sort((a, b) => a.x - b.x);
      for (const [index, p] of layer.entries()) p.x = index - layer.length / 2;
    }
  }
}

/**
 * Moves a layer's points as near to their neighbours as their order and widths allow.
 * Points that would overlap move as one block, to the mean of where they want to be.
 * @param {Point[]} layer
 */
function align(layer) {
  /** @type {{sum: number, points: Point[]}[]} */
  const blocks = [];
  /** @param {{sum: number, points: Point[]} | undefined} block */
  const shift = (block) => (block ? block.sum / weightOf(block.points) : -Infinity);
  let edge = 0;
  for (const p of layer) {
    const wanted = middle([...p.above, ...p.below], p.x);
    p.x = edge + p.width / 2;
    edge += p.width + gap;
    let block = { sum: p.weight * (wanted - p.x), points: [p] };
    for (let last = blocks.at(-1); last && shift(last) > shift(block); last = blocks.at(-1)) {
      block = { sum: last.sum + block.sum, points: [...last.points, ...block.points] };
      blocks.pop();
    }
    blocks.push(block);
  }
  for (const block of blocks) for (const p of block.points) p.x += shift(block);
}
