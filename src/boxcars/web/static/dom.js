// Elements are built, never parsed from strings, so whatever a user wrote stays text.

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (typeof value === "function") node.addEventListener(name.replace(/^on/, ""), value);
    else if (name === "style") for (const pair of Object.entries(value)) node.style.setProperty(...pair);
    else if (value === true) node.setAttribute(name, "");
    else if (value !== false && value != null) node.setAttribute(name, value);
  }
  return show(node, children);
}

/** Replace a node's children. Lists are flattened; null, undefined and false are left out. */
export function show(node, ...children) {
  node.replaceChildren(...children.flat(Infinity).filter((child) => child != null && child !== false));
  return node;
}

/** el("button", {class: "primary", disabled: false, onclick: roll, style: {"--wave": 1}}, "Roll") */
export function el(tag, attributes, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

export function svg(tag, attributes, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * The page's element with this id. For the members of one kind of element, name the kind.
 * @template {HTMLElement} [T=HTMLElement]
 * @param {string} id
 * @param {new () => T} [kind]
 * @returns {T | null}
 */
export function byId(id, kind) {
  const node = document.getElementById(id);
  if (node && kind && !(node instanceof kind)) throw new TypeError(`#${id} is no ${kind.name}.`);
  return /** @type {T} */ (node);
}

/** The elements that match a selector, as a list. */
export const all = (selector, within = /** @type {ParentNode} */ (document)) =>
  [...within.querySelectorAll(selector)].filter((node) => node instanceof HTMLElement);

export function button(label, onclick, attributes) {
  return el("button", { type: "button", onclick, ...attributes }, label);
}

/** Have a screen reader say something, without moving the focus. */
export function announce(message) {
  const region = byId("announcer") ?? el("div", { id: "announcer", class: "unseen", role: "status" });
  // A modal dialog silences everything outside it.
  const home = document.querySelector("dialog[open]") ?? document.body;
  if (region.parentNode !== home) home.append(region);
  // Emptied first, so that the same result twice running is said twice.
  region.textContent = "";
  setTimeout(() => (region.textContent = message), 60);
}

export function download(name, blob) {
  const href = URL.createObjectURL(blob);
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 10_000);
}
