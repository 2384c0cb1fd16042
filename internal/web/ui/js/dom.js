// Pages describe what they show, and patch makes the document match, so that focus,
// selection and half-typed text outlive an update. No text is ever parsed as HTML.

/**
 * @typedef {object} Handlers
 * @property {string} [key] Tells the element from its siblings when they move.
 * @property {Record<string, string | number>} [style]
 * @property {(element: HTMLElement) => void} [mounted] Called once it is in the document.
 * @property {(event: MouseEvent) => void} [onclick]
 * @property {(event: KeyboardEvent) => void} [onkeydown]
 * @property {(event: SubmitEvent) => void} [onsubmit]
 */
/** @typedef {Handlers & Record<string, unknown>} Props */
/** @typedef {{tag: string, props: Props, children: Child[]}} Tree */
/** @typedef {Tree | HTMLElement | string | number | false | null | undefined | Children} Child */
/** @typedef {Child[]} Children */

const svgTags = new Set(["svg", "g", "path", "rect", "text", "title"]);

/** @type {WeakMap<Node, Tree>} */
const drawn = new WeakMap();
/** @type {WeakMap<Node, string>} */
const keys = new WeakMap();

/**
 * @param {string} selector A tag with its classes, such as "p.muted".
 * @param {Props} props
 * @param {Child[]} children
 * @returns {Tree}
 */
export function h(selector, props = {}, ...children) {
  const [tag = "div", ...classes] = selector.split(".");
  return { tag, props: { ...props, class: [...classes, props.class].filter(Boolean).join(" ") || null }, children };
}

/**
 * @param {Element} parent
 * @param {Child[]} children
 */
export function patch(parent, children) {
  const old = new Map([...parent.childNodes].map((node) => [keys.get(node), node]));
  /** @type {Map<Node, Tree | string | HTMLElement>} */
  const wanted = new Map();
  for (const [key, child] of flatten(children, "")) {
    const node = child instanceof HTMLElement ? child : (old.get(key) ?? create(child));
    old.delete(key);
    keys.set(node, key);
    wanted.set(node, child);
  }
  for (const node of [...parent.childNodes]) if (!wanted.has(node)) node.remove();
  let next = parent.firstChild;
  for (const [node, child] of wanted) {
    if (node === next) next = next.nextSibling;
    else parent.insertBefore(node, next);
    if (typeof child === "string") setText(node, child);
    else if (!(child instanceof HTMLElement)) update(/** @type {HTMLElement} */ (node), child);
  }
}

/**
 * A child without a key is known by its place, which an absent sibling does not change.
 * @param {Child[]} children
 * @param {string} prefix
 * @returns {Generator<[string, Tree | string | HTMLElement]>}
 */
function* flatten(children, prefix) {
  for (const [index, child] of children.entries()) {
    const place = `${prefix}/${index}`;
    if (Array.isArray(child)) yield* flatten(child, place);
    else if (child instanceof HTMLElement) yield [`${place} element`, child];
    else if (child && typeof child === "object") yield [`${child.props.key ?? place} ${child.tag}`, child];
    else if (child || child === 0) yield [place, String(child)];
  }
}

/** @param {Tree | string} child */
function create(child) {
  if (typeof child === "string") return document.createTextNode("");
  if (svgTags.has(child.tag)) return document.createElementNS("http://www.w3.org/2000/svg", child.tag);
  return document.createElement(child.tag);
}

/**
 * Shows the characters that would otherwise hide or reorder what a person approves.
 * @param {Node} node
 * @param {string} text
 */
function setText(node, text) {
  const shown = text.replace(/(?![\t\n]|\r\n)[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, (char) => {
    return `‹U+${char.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}›`;
  });
  if (node.nodeValue !== shown) node.nodeValue = shown;
}

/**
 * @param {HTMLElement} element
 * @param {Tree} tree
 */
function update(element, tree) {
  const before = drawn.get(element);
  if (before === tree) return;
  drawn.set(element, tree);
  for (const name of Object.keys({ ...before?.props, ...tree.props })) {
    const value = tree.props[name];
    if (value === before?.props[name] || name === "key" || name === "mounted") continue;
    if (name === "style") setStyle(element, tree.props.style ?? {});
    else if (name.startsWith("on") || name === "defaultValue") Reflect.set(element, name, value ?? null);
    else if (value === false || value === null || value === undefined) element.removeAttribute(name);
    else element.setAttribute(name, value === true ? "" : String(value));
  }
  if (tree.tag !== "textarea") patch(element, tree.children);
  if (!before) tree.props.mounted?.(element);
}

/**
 * @param {HTMLElement} element
 * @param {Record<string, string | number>} style
 */
function setStyle(element, style) {
  element.removeAttribute("style");
  for (const [name, value] of Object.entries(style)) element.style.setProperty(name, String(value));
}
