// What the pages share: drawing, going to another page, and reading from the server.

/** @import {Event as ServerEvent, RoostInbox} from "../api" */
/** @import {Child} from "./dom.js" */
/** @import {Query} from "./server.js" */
import { explain, get, Refusal, sleep } from "./server.js";

/**
 * @typedef {object} Page
 * @property {() => string} title
 * @property {() => Child} view
 * @property {() => void} load Called whenever the stream opens: at first, and after each drop.
 * @property {() => Query} [listen] What it wants of the stream.
 * @property {(event: ServerEvent) => void} [heard]
 * @property {() => void} [rest] Called when it is hidden or left.
 */

export const redraw = () => void dispatchEvent(new Event("redraw"));

/** Opens the stream again, for a page that wants other events than before. */
export const reconnect = () => void dispatchEvent(new Event("reconnect"));

/** @param {string} url */
export function go(url) {
  history.pushState(null, "", url);
  dispatchEvent(new Event("popstate"));
}

/**
 * Something that is read from the server, and read again when it may have changed.
 * @template T
 */
export class Resource {
  /** @type {T | undefined} */
  value;
  /** @type {Refusal | undefined} */
  refusal;
  #reading = false;
  #stale = false;
  #read;
  #pause;

  /**
   * @param {() => Promise<T>} read
   * @param {number} pause The least time between two readings, however many changes come.
   */
  constructor(read, pause = 50) {
    this.#read = read;
    this.#pause = pause;
  }

  async refresh() {
    this.#stale = true;
    if (this.#reading) return;
    this.#reading = true;
    while (this.#stale) {
      this.#stale = false;
      try {
        this.value = await this.#read();
        this.refusal = undefined;
      } catch (error) {
        // While the server is away the last value stays, until the stream opens again.
        if (error instanceof Refusal && error.status !== 503) [this.value, this.refusal] = [undefined, error];
      }
      redraw();
      await sleep(this.#pause);
    }
    this.#reading = false;
  }
}

/** @type {Resource<RoostInbox>} */
export const inbox = new Resource(() => get("/inbox"));

/** What the person was last told. */
export const toast = { text: "", failed: false, timer: 0 };

/** @param {string} text */
export function say(text, failed = false) {
  clearTimeout(toast.timer);
  Object.assign(toast, { text, failed, timer: text && !failed ? setTimeout(() => say(""), 5000) : 0 });
  redraw();
}

/**
 * Makes a handler that does its work once at a time, and tells the person if it fails.
 * @template {Event} E
 * @param {(event: E) => Promise<unknown>} work
 * @returns {(event: E) => Promise<void>}
 */
export function action(work) {
  return async (event) => {
    event.preventDefault();
    const control = /** @type {HTMLElement} */ (event.currentTarget);
    // The second half of a double click would land on whatever question comes next.
    if (control.ariaBusy || (event instanceof MouseEvent && event.detail > 1)) return;
    control.ariaBusy = "true";
    say("");
    try {
      await work(event);
    } catch (error) {
      say(explain(error), true);
    }
    control.ariaBusy = null;
    redraw();
  };
}

/**
 * The fields of the form that an event came from.
 * @param {Event} event
 * @returns {Record<string, string>}
 */
export function fields(event) {
  return Object.fromEntries([...new FormData(formOf(event))].map(([name, value]) => [name, String(value)]));
}

/** @param {Event} event */
export function formOf(event) {
  return /** @type {HTMLFormElement} */ (/** @type {Element} */ (event.target).closest("form"));
}
