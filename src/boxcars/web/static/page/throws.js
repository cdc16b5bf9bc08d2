// The latest throw, and the ones before it.
import { drawRoll } from "../dice.js";
import { announce, byId, el, show } from "../dom.js";
import { capital, plural, shortened, valueText } from "../format.js";
import { keep, recall } from "./storage.js";

const MOST_EARLIER = 30;
const MOST_DRAWN = 20;
const MOST_NAMED = 5;
// Past this many characters, only a throw's values are stored, so that there is room left for drafts.
const MOST_STORED = 20_000;
let latest = null;

// A throw that an older release kept has no headline.
const headlineOf = (roll) => roll.headline ?? valueText(roll.value);

function drawThrow({ results, isReal }, animate) {
  const drawOne = (roll, place) => [
    el(
      "div",
      { class: "row spread throw-head" },
      el("code", {}, roll.text),
      isReal && el("span", { class: "badge gold" }, "Real dice"),
    ),
    drawRoll(roll, { animate, legend: results.length === 1 || place === 0 }),
  ];
  const rest = results.slice(MOST_DRAWN).map(headlineOf);
  return [
    results.slice(0, MOST_DRAWN).map(drawOne),
    rest.length > 0 && el("p", {}, el("b", {}, `${plural(rest.length, "more roll")}: `), rest.join("; ")),
  ];
}

function addEarlier(thrown) {
  const values = thrown.results.slice(0, MOST_NAMED).map((roll) => capital(headlineOf(roll)));
  const dice = el("div", { class: "stack" });
  const summary = el(
    "summary",
    {},
    el("code", {}, shortened(thrown.text)),
    el("b", {}, values.join("; "), thrown.results.length > MOST_NAMED && "…"),
  );
  const ontoggle = () =>
    show(
      dice,
      thrown.isBare
        ? el("p", { class: "muted small" }, "This roll had too many dice to keep.")
        : drawThrow(thrown, false),
    );
  const list = byId("earlier-list");
  list.prepend(el("details", { ontoggle }, summary, dice));
  list.children[MOST_EARLIER]?.remove();
  byId("earlier").hidden = false;
}

function store(thrown) {
  const values = thrown.results.slice(0, MOST_NAMED + 1).map(({ value, headline }) => ({ value, headline }));
  const kept =
    JSON.stringify(thrown).length > MOST_STORED
      ? { text: shortened(thrown.text), results: values, isBare: true }
      : thrown;
  keep("throws", [...(recall("throws") ?? []), kept].slice(-MOST_EARLIER));
}

export function showThrow(text, results, isReal) {
  if (latest) addEarlier(latest);
  latest = { text, results, isReal };
  store(latest);
  const card = show(byId("latest"), drawThrow(latest, true));
  card.hidden = false;
  // The page holds still if the verdict is well in view. A long trace is shown from its top.
  const { top, height } = card.getBoundingClientRect();
  if (top < 0 || top > innerHeight / 5)
    card.scrollIntoView({ block: height > innerHeight * 0.7 ? "start" : "nearest" });
  announce(
    results
      .slice(0, MOST_DRAWN)
      .map((roll) => roll.verdict)
      .join(" "),
  );
}

for (const thrown of recall("throws") ?? []) addEarlier(thrown);
byId("earlier-clear").onclick = () => {
  keep("throws", null);
  show(byId("earlier-list"));
  byId("earlier").hidden = true;
  byId("text").focus();
};
