// The box that holds the roll's text, and what is said beside it.
import { all, button, byId, el, show } from "../dom.js";
import { capital } from "../format.js";
import { indexIn, Mirror } from "./mirror.js";

const CONTEXT = 30;
const LONGEST_FIX = 100;
export const input = byId("text", HTMLTextAreaElement);
const lines = new Mirror(input, byId("text-marks"), byId("text-frame"));
let hintsShown = new Set();

/** A long text is quoted only round the place where its fix differs. */
function fixButton(fix, faulty, applyFix) {
  let start = 0;
  while (fix.length > LONGEST_FIX && start < fix.length && fix[start] === faulty[start]) start += 1;
  start = Math.max(start - CONTEXT, fix.lastIndexOf("\n", start - 1) + 1);
  const quoted = fix.slice(start, start + LONGEST_FIX).split("\n")[0];
  const label = `${start > 0 ? "…" : ""}${quoted}${start + quoted.length < fix.length ? "…" : ""}`;
  return button(["Use ", el("code", {}, label)], () => applyFix(fix), { class: "fix" });
}

function drawExcerpt({ text, start, end }) {
  const [from, to] = [indexIn(text, start), indexIn(text, end)];
  const [before, after] = [text.slice(0, from).split("\n").at(-1), text.slice(to).split("\n")[0]];
  return el("code", {}, before.slice(-CONTEXT), el("mark", {}, text.slice(from, to) || " "), after.slice(0, CONTEXT));
}

/** An error's message and its fixes. Each is the whole of `error.text`, corrected, and goes to `applyFix`. */
export function drawProblem(error, { applyFix = null, hasExcerpt = false, actions = [] } = {}) {
  const drawFix = (fix) => (applyFix ? fixButton(fix, error.text, applyFix) : el("p", {}, "Try ", el("code", {}, fix)));
  const offers = [...(error.fixes ?? []).map(drawFix), ...actions.filter(Boolean)];
  return [
    el("p", {}, error.message),
    hasExcerpt && error.text ? drawExcerpt(error) : null,
    offers.length > 0 && el("div", { class: "row" }, offers),
  ];
}

export const retype = (text) => lines.retype(text);

export function showText(text) {
  lines.show(text);
  // They stay, so that the page holds still, but a fix for the last text must not be taken.
  byId("problem").inert = byId("hints").inert = true;
}

export function clearProblem() {
  input.removeAttribute("aria-invalid");
  show(byId("problem")).inert = false;
}

export function showReading(results) {
  // A quick throw of this text may have failed before its reading came. Only an earlier text's problem goes.
  if (byId("problem").inert) clearProblem();
  const reading =
    capital(results[0]?.reading ?? "") + (results.length > 1 ? ` (the first of ${results.length} rolls)` : "");
  // A screen reader would say it again with every throw.
  if (byId("reading").textContent !== reading) show(byId("reading"), reading);
}

/** Add a reply's hints to those that other replies gave for the same text. */
export function showHints({ hints = [] }, applyFix) {
  const list = byId("hints");
  if (list.inert) {
    show(list).inert = false;
    hintsShown = new Set();
  }
  for (const { message, fix } of hints.filter((hint) => !hintsShown.has(hint.message))) {
    hintsShown.add(message);
    list.append(
      el("div", { class: "notice row" }, el("p", {}, message), fix != null && fixButton(fix, input.value, applyFix)),
    );
  }
}

/** `replace(text)` takes a fix, and `actions` are further buttons. */
export function showProblem(error, replace, ...actions) {
  const typed = input.value;
  const line = error.text === typed && lines.mark(indexIn(typed, error.start), indexIn(typed, error.end));
  if (line && typed.includes("\n")) actions.push(button(`Go to line ${line}`, () => lines.goTo(line)));
  if (error.text != null) input.setAttribute("aria-invalid", "true");
  if (byId("hints").inert) {
    // This text has had no reading, so the one on show is another's.
    show(byId("reading"));
    show(byId("hints"));
  }
  // A fix for one row of a range, or for a game's formula, applies only where that text was typed.
  const around = error.text ? typed.split(error.text) : [];
  const applyFix = around.length === 2 && ((fix) => replace(around.join(fix)));
  byId("problem").inert = false;
  show(byId("problem"), drawProblem(error, { applyFix, hasExcerpt: error.text !== typed, actions }));
}

/** One line on what the page has just put aside, with the way back. It replaces the last on the same topic. */
export function showNotice(topic, message, action) {
  clearNotices(topic);
  const close = button("×", () => clearNotices(topic), { class: "quiet", "aria-label": "Dismiss" });
  byId("notice").append(el("div", { class: "notice row", "data-topic": topic }, el("p", {}, message), action, close));
}

/** Without a topic, all are cleared. */
export function clearNotices(topic) {
  for (const notice of all("#notice > *")) if (!topic || notice.dataset.topic === topic) notice.remove();
}
