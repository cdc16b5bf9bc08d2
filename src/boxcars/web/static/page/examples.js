// Rolls to start from. A game's own come from its file.
import { button, byId, el, show } from "../dom.js";

const PER_GAME = 6;
const ANY_GAME = {
  title: "Any game",
  examples: [
    { text: "4d6kh3", about: "Four dice, keeping the highest three." },
    { text: "2d20kh1 + 5 >= 15", about: "The better of two d20, plus 5, against 15." },
  ],
};
const DESIGNERS = {
  title: "For designers",
  view: "odds",
  examples: [
    { text: "sensation 1..9", about: "A sweep: is a bigger pool always better?" },
    { text: "hc 4 cursed; hc 4; hc 4 blessed", about: "Side by side: what is luck worth?" },
    { text: "hc 1..6 vs hc 1..6", about: "A grid: who wins an opposed roll?" },
    { text: "sensation 1..8; sensation 1..8 target=even", about: "Two systems on one chart." },
  ],
};

let drawn = null;

/** `run({text, view})` is called for the example that is chosen; without a view, it keeps the present one. */
export function showExamples(offered, run) {
  const games = offered.filter(
    (game, place) => game && offered.findIndex((each) => each?.name === game.name) === place,
  );
  // Drawing the same ones again would take the focus from under a finger.
  const wanted = JSON.stringify(games.map(({ title, examples }) => [title, examples]));
  if (drawn === wanted) return;
  drawn = wanted;
  const drawGroup = ({ title, examples, view }) => {
    const drawOne = ({ text, about }) =>
      button([about && el("span", {}, about), " ", el("code", {}, text)], () => run({ text, view }), {
        class: "example",
      });
    return el(
      "section",
      { class: "stack", "aria-label": title },
      el("h3", { class: "eyebrow" }, title),
      el("div", { class: "example-list" }, examples.slice(0, PER_GAME).map(drawOne)),
    );
  };
  show(
    byId("examples"),
    el(
      "div",
      {},
      el("h2", { id: "examples-title" }, "Try a roll"),
      el("p", { class: "muted" }, "Every throw explains itself, and the odds are exact."),
    ),
    [...games, DESIGNERS, ANY_GAME].filter(({ examples }) => examples.length > 0).map(drawGroup),
  );
}
