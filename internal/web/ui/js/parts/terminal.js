/** @import {Font, Screen, Span, TerminalInput, TerminalOutput} from "../../api" */
/** @import {Tree} from "../dom.js" */
import { redraw, say } from "../app.js";
import { h } from "../dom.js";
import { address, credentials } from "../server.js";

const retryAfter = 1000;

/** One tab of the session: its screen as the frames tell of it, and the way to its program. */
export class Terminal {
  /** @type {Screen | undefined} */
  screen;
  /** @type {Font | undefined} */
  font;
  /** @type {Tree[]} */
  rows = [];
  /** Why it is not live, if it is not. */
  trouble = "Connecting…";
  /** @type {WebSocket | undefined} */
  #socket;
  #retry = 0;
  #size = { cols: 0, rows: 0 };
  /** @type {number | undefined} The first line on show, when scrolled back. */
  #top;
  #tab;

  /** @param {string} tab */
  constructor(tab) {
    this.#tab = tab;
  }

  connect() {
    this.close();
    const path = address(`/api/tabs/${encodeURIComponent(this.#tab)}/terminal`, credentials());
    const socket = new WebSocket(location.origin.replace("http", "ws") + path);
    this.#socket = socket;
    socket.onopen = () => this.#show();
    socket.onmessage = (message) => this.#receive(JSON.parse(message.data));
    socket.onclose = () => {
      this.trouble ||= "Reconnecting…";
      this.#retry = setTimeout(() => this.connect(), retryAfter);
      redraw();
    };
  }

  close() {
    clearTimeout(this.#retry);
    if (this.#socket) Object.assign(this.#socket, { onclose: null, onmessage: null }).close();
    this.#socket = undefined;
    this.trouble ||= "Reconnecting…";
  }

  /** @param {TerminalOutput} output */
  #receive({ screen, font, notice, gone }) {
    this.font = font ?? this.font;
    if (notice && this.trouble) this.trouble = notice;
    else if (notice) say(notice, true);
    if (gone) {
      this.close();
      this.trouble = gone;
    }
    if (screen) {
      this.screen = screen;
      this.trouble = "";
      this.rows.length = screen.rows;
      for (const { y, spans } of screen.lines) this.rows[y] = h("div", {}, spans.map(span));
      // Answered once drawn, so that a slow page gets only the newest state.
      if (screen.ack) requestAnimationFrame(() => this.#send({ ack: true }));
    }
    redraw();
  }

  /** @param {TerminalInput} input */
  #send(input) {
    const open = this.#socket?.readyState === WebSocket.OPEN;
    if (open) this.#socket?.send(JSON.stringify(input));
    return open;
  }

  #show() {
    this.#send({ view: { ...this.#size, top: this.#top } });
  }

  /**
   * Keys are not kept for later: they were meant for the screen that the person saw.
   * @param {TerminalInput} input
   */
  type(input) {
    this.scrollBy(Infinity);
    if (!this.#send(input)) say("That was not sent, as the terminal is not connected.", true);
  }

  /**
   * Gives the tab a size. With none, the page only watches it.
   * @param {{cols: number, rows: number}} size
   */
  resize(size) {
    if (size.cols === this.#size.cols && size.rows === this.#size.rows) return;
    this.#size = size;
    // The tab gets its old size back when the view that changed it ends.
    if (size.cols === 0) this.connect();
    else this.#show();
  }

  get scrolledBack() {
    return this.#top !== undefined;
  }

  /** @param {number} lines */
  scrollBy(lines) {
    if (!this.screen) return;
    const { first, top } = this.screen;
    const line = Math.max(first, (this.#top ?? top) + lines);
    const before = this.#top;
    this.#top = line < top ? line : undefined;
    if (this.#top !== before) this.#show();
  }
}

/** @param {Span} piece */
function span({ text, cols, fg, bg, look }) {
  return h("span", { class: look, style: { width: `${cols}ch`, color: fg ?? "", background: bg ?? "" } }, text);
}
