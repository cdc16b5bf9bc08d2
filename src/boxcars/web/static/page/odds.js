// The odds, as the server lays them out: key figures, a choice of panels, and tables.
import { button, download, el, show } from "../dom.js";
import { plural } from "../format.js";
import { drawChart } from "./charts.js";
import { drawSwitch } from "./fields.js";
import { drawGrid } from "./grid.js";
import { pictureOf } from "./picture.js";
import { drawFigures, drawTable } from "./rows.js";

const MOST_NOTES = 4;
const note = (text) => el("p", { class: "muted small" }, text);

/** "odds", "hc 1..6 vs hc 3" and "csv" give "odds-hc-1-to-6-vs-hc-3.csv". */
export function fileName(kind, text, ending) {
  const words =
    text
      .replaceAll("..", " to ")
      .replaceAll("+", " plus ")
      .replaceAll(/[-−](?=\d)/g, " minus ")
      .match(/[\p{L}\p{N}]+/gu) ?? [];
  return `${[kind, ...words].join("-").slice(0, 80).toLowerCase()}.${ending}`;
}

export const drawHeadline = ({ figure, caption }) => [el("b", {}, figure), " ", el("span", {}, caption)];

function drawChoice(panels, current, choose) {
  const names = panels.map(({ name }) => name);
  if (names.length <= 2)
    return (
      names.length > 1 &&
      drawSwitch(
        "What to chart",
        names.map((name) => [name, name]),
        current.name,
        choose,
      )
    );
  const options = names.map((name) => el("option", { selected: name === current.name }, name));
  return el(
    "div",
    { class: "row" },
    el("label", { for: "measure", class: "muted" }, "Show"),
    el("select", { id: "measure", onchange: ({ target }) => choose(target.value) }, options),
  );
}

/**
 * The first argument has what the odds are of, the name of the panel to start with, and what
 * must be said of the game. `choose(name)` is told of another choice, and `saveSummary()` gets that CSV.
 * `askJoint()`, if there is one, turns to the joint odds of the roll's tallies.
 */
export function drawOdds({ text, isProgram, show: wanted, remark }, odds, { choose, saveSummary, askJoint }) {
  const { panels, table: whole, details, figures, notes, estimate, reached } = odds;
  const [drawing, below] = [el("div", { class: "stack" }), el("div", { class: "stack" })];
  let current;
  const draw = (name) => {
    current = panels.find((panel) => panel.name === name) ?? panels[0];
    const { chart, grid, table, note: cut } = current;
    show(
      drawing,
      chart?.columns.length > 0 && drawChart(chart),
      grid && drawGrid(grid, [...current.details, ...details]),
      cut ? note(cut) : null,
    );
    show(below, table && drawTable(table)).hidden = !table;
  };
  draw(wanted);
  const chooseAndDraw = (name) => {
    choose(name);
    draw(name);
  };
  const title = estimate ? "Estimated odds of" : "Odds of";
  const savePicture = async () => {
    const picture = await pictureOf(
      current,
      `${title} ${text}`,
      [remark, estimate, current.note, ...reached, ...notes.slice(0, MOST_NOTES)].filter(Boolean),
    );
    download(fileName("chart", `${text} ${current.name}`, "png"), picture);
  };
  return [
    el("h2", {}, `${title} `, isProgram ? text : el("code", {}, text)),
    estimate && el("p", { class: "notice" }, estimate),
    remark && note(remark),
    reached.map((sentence) => el("p", { class: "reached" }, sentence)),
    drawFigures(figures),
    drawChoice(panels, current, chooseAndDraw),
    drawing,
    notes.slice(0, MOST_NOTES).map(note),
    notes.length > MOST_NOTES &&
      el(
        "details",
        {},
        el("summary", {}, plural(notes.length - MOST_NOTES, "more note")),
        notes.slice(MOST_NOTES).map(note),
      ),
    el(
      "div",
      { class: "row saving" },
      button("Save picture", savePicture),
      button("Summary CSV", saveSummary),
      askJoint && button("All its tallies", askJoint),
    ),
    whole && drawTable(whole),
    below,
  ];
}
