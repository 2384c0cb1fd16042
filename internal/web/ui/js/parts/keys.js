// The browser's keys as Roost's key events, which the session encodes for the program.

/** @import {Key} from "../../api" */

export const shift = 1;
export const alt = 2;
export const ctrl = 4;

// Numbered as in the kitty keyboard protocol.
const numbered = ["Insert", "Delete", "ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown", "PageUp", "PageDown", "Home", "End"];
/** @type {Record<string, number>} */
const codes = {
  Tab: 9,
  Enter: 13,
  Escape: 27,
  Backspace: 127,
  ...Object.fromEntries(numbered.map((name, index) => [name, 57348 + index])),
  ...Object.fromEntries(Array.from({ length: 12 }, (_, index) => [`F${index + 1}`, 57364 + index])),
};

/**
 * @param {string} name A character, or the browser's name for a key that types none.
 * @returns {Key}
 */
export function key(name, mods = 0) {
  const code = codes[name];
  if (code) return { code, mods };
  return { code: name.toLowerCase().codePointAt(0) ?? 0, mods, text: mods & ~shift ? "" : name };
}

/**
 * Returns nothing for what types text, which arrives as input once a dead key
 * or an input method has had its say, and for the browser's own shortcuts.
 * @param {KeyboardEvent} event
 */
export function keyOf(event) {
  if (event.isComposing || event.metaKey || event.getModifierState("AltGraph")) return undefined;
  const mods = (event.shiftKey ? shift : 0) | (event.altKey ? alt : 0) | (event.ctrlKey ? ctrl : 0);
  if (event.key in codes) return event.key === "Insert" && mods === shift ? undefined : key(event.key, mods);
  if (!(mods & ~shift) || [...event.key].length > 1) return undefined;

  // Ctrl+C is Ctrl+C on a Cyrillic keyboard too. Option on a Mac types characters of its own.
  const latin = event.key < "\x7f" ? event.key.toLowerCase() : event.ctrlKey && /^Key(.)$/.exec(event.code)?.[1];
  const option = event.altKey && !event.ctrlKey && navigator.platform.startsWith("Mac");
  const pastes = event.ctrlKey && latin === "v";
  return latin && !option && !pastes ? key(latin, mods) : undefined;
}
