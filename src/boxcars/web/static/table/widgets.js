// Small controls that the table's panels share.
import { button, el, show, svg } from "../dom.js";
import { valueText } from "../format.js";

const ICONS = {
  table: "M4 6h16M4 12h16M4 18h10",
  roll: "M8 4h8a4 4 0 0 1 4 4v8a4 4 0 0 1-4 4H8a4 4 0 0 1-4-4V8a4 4 0 0 1 4-4zM8.7 8.7h.2M15.1 15.3h.2M11.9 12h.2",
  people: "M9 11a3.5 3.5 0 1 0-.01 0zM2.5 20a6.5 6 0 0 1 13 0M16 4.5a3.5 3.5 0 0 1 0 6.2M18.5 14.8a6 6 0 0 1 3 5.2",
  open: "M9 6l6 6-6 6",
  back: "M15 6l-6 6 6 6",
  close: "M6 6l12 12M18 6 6 18",
};

export const icon = (name) =>
  svg("svg", { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: ICONS[name] }));

export const signed = (number) => (number < 0 ? `−${-number}` : `+${number}`);
export const badge = (text, tone = "") => el("span", { class: `badge ${tone}` }, text);
export const field = (label, control) => el("label", { class: "field" }, el("span", {}, label), control);
export const chip = (control, ...label) => el("label", { class: "chip" }, control, el("span", {}, label));
export const textInput = (attributes) => el("input", { required: true, autocomplete: "off", ...attributes });
export const numberInput = (value, min, max) => el("input", { type: "number", required: true, value, min, max });
export const crossButton = (label, onclick) =>
  button(icon("close"), onclick, { class: "quiet cross", "aria-label": label });

/** A box of one line would join pasted lines with a space, and so read d20+5 and d8+3 as d20+5d8+3. */
export function notationInput(value = "") {
  const input = textInput({
    class: "notation",
    maxlength: 500,
    value: onOneLine(value),
    autocapitalize: "off",
    spellcheck: "false",
  });
  input.addEventListener("paste", (event) => {
    const pasted = event.clipboardData.getData("text").trim();
    if (!pasted.includes("\n")) return;
    event.preventDefault();
    input.setRangeText(onOneLine(pasted), input.selectionStart, input.selectionEnd, "end");
    input.dispatchEvent(new Event("input", { bubbles: true }));
  });
  return input;
}

// A mark stands for each line break in the box, and the server gets the breaks back.
export const onOneLine = (text) => text.replaceAll(/\r?\n/g, "⏎");
export const typedIn = (input) => input.value.replaceAll("⏎", "\n");

export const heading = (title, ...aside) => el("div", { class: "row spread" }, el("h2", {}, title), aside);

export const drawFigures = (lines) =>
  el(
    "ul",
    { class: "parts" },
    lines.map(([label, figure]) => el("li", {}, el("span", {}, label), el("b", {}, valueText(figure)))),
  );

export function select(options, chosen) {
  return el(
    "select",
    {},
    options.map((value) => el("option", { selected: value === chosen }, value)),
  );
}

export function avatar({ id, name }) {
  // The golden angle keeps neighbouring ids far apart in hue. Id 1 is the GM.
  const initial = id === 1 ? "GM" : [...name][0].toUpperCase();
  return el("span", { class: "avatar", "aria-hidden": "true", style: { "--hue": (id * 137.5 + 250) % 360 } }, initial);
}

export function stepper(name, value, onstep, { min = 0, max = 999 } = {}) {
  const step = (sign, word, by, disabled) =>
    button(sign, () => onstep(by), { "aria-label": `${word} ${name}`, disabled });
  return el(
    "span",
    { class: "stepper", role: "group", "aria-label": name },
    step("−", "Less", -1, value <= min),
    el("b", {}, valueText(value)),
    step("+", "More", 1, value >= max),
  );
}

/** Like `show`, but what has not changed is left alone, so that no tap is lost, and the focus stays put. */
export function redraw(node, ...children) {
  const fresh = show(node.cloneNode(false), children);
  if (fresh.isEqualNode(node)) return;
  const nameOf = (control) => control.getAttribute("aria-label") ?? control.textContent;
  const focused = node.contains(document.activeElement) && nameOf(document.activeElement);
  show(node, [...fresh.childNodes]);
  if (focused) [...node.querySelectorAll("button")].find((control) => nameOf(control) === focused)?.focus();
}

// Longer than a double tap, which a quick server answers halfway through.
const REST_MS = 400;
const rest = () => new Promise((resolve) => setTimeout(resolve, REST_MS));
// By name, since the button itself may be drawn afresh between two taps.
const busyDeeds = new Set();

/** The second half of a double tap may land on whatever the first one opened or uncovered. */
export function ignoreDoubleTaps() {
  function onclick(event) {
    if (event.detail < 2 || !event.target.closest("button") || event.target.closest(".stepper, .real-dice")) return;
    event.preventDefault();
    event.stopPropagation();
  }
  addEventListener("click", onclick, { capture: true });
}

/** A button whose work may fail. It ignores taps while it works and just after, and a failure is shown. */
export function deed(label, work, attributes) {
  const name = attributes?.["aria-label"] ?? label;
  function mark(isBusy) {
    busyDeeds[isBusy ? "add" : "delete"](name);
    for (const node of document.querySelectorAll("button"))
      if (node.dataset.deed === name) node.ariaDisabled = isBusy ? "true" : null;
  }
  async function onclick() {
    if (busyDeeds.has(name)) return;
    mark(true);
    await Promise.all([rest(), Promise.resolve(work()).catch(complain)]);
    mark(false);
  }
  return button(label, onclick, { ...attributes, "data-deed": name, "aria-disabled": busyDeeds.has(name) && "true" });
}

export function complain(error) {
  openDialog(error.landed ? "No answer yet" : "That did not work", (close) => {
    error.landed?.then(close);
    return [el("p", { class: "error", role: "alert" }, error.message), button("OK", close)];
  });
}

/** A form that runs `submit(button)` once at a time, and shows a failure above its buttons. */
export function form(fields, buttons, submit) {
  const problem = el("p", { class: "error", role: "alert" });
  const row = el("div", { class: "buttons" }, buttons);
  const node = el("form", { class: "stack" }, fields, problem, row);
  function mark(isBusy) {
    node.ariaBusy = isBusy ? "true" : null;
    for (const control of row.children) control.ariaDisabled = node.ariaBusy;
  }
  function fail(error) {
    show(problem, error.message).scrollIntoView({ block: "nearest" });
    error.landed?.then(() => show(problem).closest("dialog")?.close());
  }
  node.addEventListener("input", () => show(problem));
  node.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (node.ariaBusy) return;
    mark(true);
    show(problem);
    await Promise.all([rest(), submit(event.submitter).catch(fail)]);
    mark(false);
  });
  return node;
}

export const submitButton = (label) => el("button", { class: "primary" }, label);

/** `draw(close, signal)` gives the content. The signal ends when the dialog closes. */
export function openDialog(title, draw) {
  const closed = new AbortController();
  const dialog = el("dialog", { class: "table-dialog", "aria-label": title });
  const close = () => dialog.close();
  dialog.addEventListener("close", () => {
    closed.abort();
    dialog.remove();
  });
  document.body.append(
    show(
      dialog,
      el("div", { class: "stack" }, heading(title, crossButton("Close", close)), draw(close, closed.signal)),
    ),
  );
  dialog.showModal();
}

/** A dialog with one form, which closes when `submit` succeeds. */
export function askFor(title, fields, label, submit) {
  openDialog(title, (close) => form(fields, submitButton(label), () => submit().then(close)));
}

export const confirm = (title, consequence, label, submit) => askFor(title, el("p", {}, consequence), label, submit);

export function linkBox(label, link) {
  const input = el("input", { readonly: true, value: link, "aria-label": label, onfocus: () => input.select() });
  const copy = button("Copy", async () => {
    input.select();
    // Plain HTTP on a home network has no clipboard API.
    const copied = await (navigator.clipboard?.writeText(link).then(
      () => true,
      () => false,
    ) ?? document.execCommand("copy"));
    show(copy, copied ? "Copied" : "Copy");
  });
  return el("div", { class: "inline" }, input, copy);
}
