// A roll's reading and its odds, shown before the throw.
import { button, el, show } from "../dom.js";
import { capital, decimal, percent } from "../format.js";
import { request } from "../http.js";

const TYPING_MS = 200;
const BARS = 4;

function drawChances(odds) {
  const bar = (label, share) =>
    el("div", { style: { "--share": share } }, el("dt", {}, label), el("dd", {}, percent(share, 0)));
  if (odds.words?.every((word) => typeof word === "string")) {
    return (
      odds.outcomes.length <= 2 * BARS &&
      el(
        "dl",
        { class: "chances", "aria-label": "Chances" },
        odds.outcomes.map(({ value, p }) => bar(value, p)),
      )
    );
  }
  if (!odds.unit || odds.mean == null) {
    if (odds.pass == null && odds.mean == null) return null;
    const [label, figure] = odds.pass == null ? ["Average", decimal(odds.mean)] : ["Chance", percent(odds.pass)];
    return el("p", { class: "small" }, `${label} `, el("b", {}, figure));
  }
  const atLeast = (count) => odds.outcomes.find(({ value }) => value >= count)?.at_least ?? 0;
  // A large pool is sure of its first few successes, so the bars start where the doubt does.
  const first = Math.max(1, Math.round(odds.mean) - 2);
  const counts = Array.from({ length: BARS }, (_, step) => first + step);
  return el(
    "dl",
    { class: "chances", "aria-label": `Chance of ${odds.unit}` },
    counts.map((count) => bar(`${count} or more`, atLeast(count))),
  );
}

/**
 * `follow(find)` shows the odds of the {text, dialect} that `find(signal)` gives. Only the latest call is shown.
 * With `onfix`, each fix is a button that calls it with the fields to change.
 */
export function oddsPanel(table, onfix) {
  const node = el("div", { class: "odds stack" });
  const offerFix = (text) => button(el("code", {}, text), () => onfix({ text }));
  const offerDialect = (dialect) => button(`Read it as ${table.game.dialects[dialect]}`, () => onfix({ dialect }));
  let asking;

  async function ask(find, signal) {
    try {
      const { text, dialect } = await find(signal);
      if (!text.trim()) return show(node);
      const question = { text, dialect, game: table.game.file };
      const { results, hints } = await request("/api/read", question, { signal });
      const reading = [
        el(
          "p",
          { class: "muted small" },
          results.length > 1 ? `${results.length} separate rolls` : capital(results[0].reading),
        ),
        hints.map(({ message, fix }) => el("p", { class: "small" }, message, " ", fix && onfix && offerFix(fix))),
      ];
      // The odds are those of a full deck, and what is left of this one is not for everyone to know.
      if (
        table.state.decks.some(({ left, cards }) => left < cards) &&
        (await table.preview({ text, dialect }, signal)).draws
      )
        return show(node, reading);
      // The dice can still be thrown when their odds are too heavy to work out.
      const odds =
        results.length === 1 && (await request("/api/odds", question, { signal }).catch(() => signal.throwIfAborted()));
      show(node, reading, odds && drawChances(odds.results[0]));
    } catch (error) {
      if (signal.aborted) return;
      const fixes = onfix && [error.fixes?.map(offerFix), error.dialects?.map(offerDialect)];
      show(node, el("p", { class: "slip small" }, error.message), fixes && el("div", { class: "row" }, fixes));
    } finally {
      if (!signal.aborted) node.ariaBusy = null;
    }
  }

  function follow(find, { isTyping = false } = {}) {
    asking?.abort();
    asking = new AbortController();
    const { signal } = asking;
    node.ariaBusy = "true";
    setTimeout(() => signal.aborted || ask(find, signal), isTyping ? TYPING_MS : 0);
  }

  return { node, follow };
}
