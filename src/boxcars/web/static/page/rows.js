// Tables and lists of figures. A figure that an edit has changed comes as [now, before].
import { button, el, show } from "../dom.js";
import { plural } from "../format.js";

const ROWS_AT_ONCE = 100;

export const drawCell = (cell) =>
  Array.isArray(cell) ? [cell[0], " ", el("span", { class: "was" }, `was ${cell[1]}`)] : cell;

export const drawFigures = (figures) =>
  figures.length > 0 &&
  el(
    "dl",
    { class: "figures" },
    figures.map(([name, cell]) => el("div", {}, el("dt", {}, name), el("dd", {}, drawCell(cell)))),
  );

export const scroller = (label, table) =>
  el("div", { class: "scroller", tabindex: 0, role: "region", "aria-label": label }, table);

function drawRows(caption, headings, rows) {
  const drawRow = ([name, ...cells]) =>
    el(
      "tr",
      {},
      el("th", { scope: "row" }, name),
      cells.map((cell) => el("td", {}, drawCell(cell))),
    );
  const body = el("tbody");
  const addRows = () => {
    body.append(...rows.slice(body.rows.length, body.rows.length + ROWS_AT_ONCE).map(drawRow));
    const left = rows.length - body.rows.length;
    if (!left && document.activeElement === more) region.focus({ preventScroll: true });
    show(more, `Show more (${plural(left, "row")} left)`).hidden = !left;
  };
  const more = button("", addRows, { class: "quiet" });
  const head = el(
    "thead",
    {},
    el(
      "tr",
      {},
      headings.map((heading) => el("th", { scope: "col" }, heading)),
    ),
  );
  const region = scroller(caption, el("table", {}, el("caption", { class: "unseen" }, caption), head, body));
  addRows();
  return [region, more];
}

/** Only the `usual` run of rows is drawn at first. `unlisted` counts those that were not sent. */
export function drawTable({ caption, headings, rows, usual, unlisted, note }) {
  const shown = usual ? rows.slice(...usual) : rows;
  const notes = [unlisted > 0 && `The CSV has ${plural(unlisted, "more row")}.`, note].filter(Boolean);
  const rest = notes.map((text) => el("p", { class: "muted small" }, text));
  const showRare = () =>
    show(holder, drawRows(caption, headings, rows), rest).firstChild.focus({ preventScroll: true });
  const rare =
    shown.length < rows.length &&
    button(`Show ${plural(rows.length - shown.length, "rarer outcome")}`, showRare, { class: "quiet" });
  const holder = el("div", { class: "stack" }, drawRows(caption, headings, shown), rare, rest);
  return holder;
}
