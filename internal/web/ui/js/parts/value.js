/** @import {Child} from "../dom.js" */
import { h } from "../dom.js";

const longest = 50_000;
const mostEntries = 100;
// biome-ignore lint/suspicious/noControlCharactersInRegex: these are the colours in a command's output
const colourCodes = /\x1b\[[0-9;:]*[mK]/g;

/**
 * Text of a model or a command. Of a long one the end is kept.
 * @param {string} text
 */
export function plainText(text) {
  const cut = text.length > longest && h("small", {}, `Only the last ${longest.toLocaleString("en")} characters are shown.\n`);
  return h("pre", {}, cut, text.slice(-longest).replace(colourCodes, "").trimEnd());
}

/**
 * Any JSON value, with its strings as they read rather than as JSON spells them.
 * @param {unknown} data
 * @returns {Child}
 */
export function value(data, depth = 0) {
  if (typeof data === "string") return plainText(data);
  const entries = data && typeof data === "object" ? Object.entries(data) : [];
  if (entries.length === 0 || depth > 2) return plainText(JSON.stringify(data, null, 2));
  if (Array.isArray(data) && data.length <= 8 && data.every(isWord))
    return plainText(`[${data.map((word) => JSON.stringify(word)).join(", ")}]`);
  return [
    h(
      "dl",
      {},
      entries.slice(0, mostEntries).map(([name, part]) => h("div", {}, h("dt", {}, name), h("dd", {}, value(part, depth + 1)))),
    ),
    entries.length > mostEntries && h("small", {}, `…and ${entries.length - mostEntries} more`),
  ];
}

/** @param {unknown} data */
const isWord = (data) => typeof data !== "object" && String(data).length <= 30;
