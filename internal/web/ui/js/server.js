/** @import {Error as ErrorBody, Event as ServerEvent} from "../api" */

/** @typedef {Record<string, string | number | boolean | null | undefined>} Query */

// The server sends a heartbeat every 15 seconds.
const longestSilence = 35_000;
const longestWait = 4000;

// The API needs this beside the cookie, which other ports get too. A sign-in brings it in the address.
const pageKey = "Roscoe-Page-Key";
if (location.hash.startsWith("#key=")) {
  localStorage.setItem(pageKey, location.hash.slice("#key=".length));
  history.replaceState(null, "", location.pathname + location.search);
}

/** What shows the server that a request comes from its own page. */
export function credentials() {
  return { [pageKey]: localStorage.getItem(pageKey) ?? "" };
}

/** The server's answer to a request that it will not or cannot serve. */
export class Refusal extends Error {
  /** @param {ErrorBody} body */
  constructor(body) {
    super(body.message);
    this.status = body.status;
    this.code = body.code;
  }
}

/**
 * @param {string} path
 * @param {Query} query Empty values are left out.
 */
export function address(path, query = {}) {
  const given = Object.entries(query).filter(([, value]) => value !== undefined && value !== null && value !== "");
  const search = new URLSearchParams(given.map(([name, value]) => [name, String(value)])).toString();
  return search ? `${path}?${search}` : path;
}

/**
 * @param {string} path
 * @param {RequestInit} options
 */
async function request(path, options = {}) {
  const response = await fetch(`/api${path}`, { ...options, headers: { ...options.headers, ...credentials() } });
  if (response.ok) return response;
  // An answer that is not JSON is a proxy's, which could not reach the server.
  throw new Refusal(await response.json());
}

/**
 * @template T
 * @param {string} path
 * @param {Query} [query]
 * @returns {Promise<T>}
 */
export async function get(path, query) {
  return (await request(address(path, query), { signal: AbortSignal.timeout(longestSilence) })).json();
}

/**
 * @template T
 * @param {string} path
 * @param {object} [body]
 * @returns {Promise<T>}
 */
export async function post(path, body, method = "POST") {
  const headers = { "Content-Type": "application/json" };
  return (await request(path, { method, headers, body: JSON.stringify(body) })).json();
}

/** @param {unknown} error */
export function explain(error) {
  return error instanceof Refusal ? error.message : "The server cannot be reached.";
}

/**
 * @typedef {object} Listener
 * @property {() => Query} query Asked again at each connection.
 * @property {() => void} opened Nothing is missed from here on, so it is time to read the state.
 * @property {(event: ServerEvent) => void} heard
 * @property {(error: unknown) => void} lost
 */

/**
 * Keeps the stream of events open until the signal ends it.
 * @param {Listener} listener
 * @param {AbortSignal} signal
 */
export async function listen(listener, signal) {
  for (let wait = 0; !signal.aborted; await sleep(wait)) {
    const silence = new AbortController();
    const watch = () => setTimeout(() => silence.abort(), longestSilence);
    let watchdog = watch();
    let opened = false;
    try {
      const options = { signal: AbortSignal.any([signal, silence.signal]) };
      for await (const event of events(await request(address("/events", listener.query()), options))) {
        clearTimeout(watchdog);
        watchdog = watch();
        if (opened) listener.heard(event);
        else listener.opened();
        opened = true;
      }
    } catch (error) {
      if (!signal.aborted) listener.lost(error);
    }
    clearTimeout(watchdog);
    wait = opened ? 250 : Math.min(2 * wait + 250, longestWait);
  }
}

/**
 * @param {Response} response
 * @returns {AsyncGenerator<ServerEvent>}
 */
async function* events(response) {
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let partial = "";
  for (let piece = await reader?.read(); piece?.value !== undefined; piece = await reader?.read()) {
    const lines = piece.value.split("\n");
    lines[0] = partial + lines[0];
    partial = lines.pop() ?? "";
    for (const line of lines) if (line) yield JSON.parse(line.slice("data: ".length));
  }
}

/** @param {number} milliseconds */
export function sleep(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}
