// A shaded grid of figures: {title, down, across, cells, heats}, where an edge is {name, labels}.
import { button, el, show, svg } from "../dom.js";
import { paragraph } from "./charts.js";
import { drawCell, drawFigures, scroller } from "./rows.js";

const ARROWS = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };

/** `details` has a {text, reading, figures} for each cell. The arrow keys move between cells. */
export function drawGrid({ title, down, across, cells, heats }, details) {
  const width = across.labels.length;
  const detail = el(
    "div",
    { class: "detail stack", role: "status" },
    el("p", { class: "muted small" }, "Tap a cell for its details."),
  );
  const choose = (place) => {
    for (const [at, key] of keys.entries())
      Object.assign(key, { tabIndex: at === place ? 0 : -1, ariaCurrent: at === place || null });
    const { text, reading, figures } = details[place];
    show(
      detail,
      el("p", {}, el("code", {}, text)),
      reading && el("p", { class: "muted small" }, reading),
      drawFigures(figures),
    );
    keys[place].focus();
  };
  const keys = cells.map((cell, place) => button(drawCell(cell), () => choose(place), { tabindex: place ? -1 : 0 }));
  const onkeydown = (event) => {
    const [place, move] = [keys.indexOf(event.target), ARROWS[event.key]];
    if (place < 0 || !move) return;
    event.preventDefault();
    const [row, column] = [Math.floor(place / width) + move[0], (place % width) + move[1]];
    if (row in down.labels && column in across.labels) choose(row * width + column);
  };
  const drawRow = (label, row) =>
    el(
      "tr",
      {},
      el("th", { scope: "row" }, label),
      across.labels
        .map((_, column) => row * width + column)
        .map((at) => el("td", { style: { "--heat": heats[at] } }, keys[at])),
    );
  const head = el(
    "tr",
    {},
    el("td"),
    across.labels.map((label) => el("th", { scope: "col" }, label)),
  );
  const table = el(
    "table",
    { class: "heat", onkeydown },
    el("thead", {}, head),
    el("tbody", {}, down.labels.map(drawRow)),
  );
  return [
    el("h3", {}, title),
    el(
      "div",
      { class: "grid" },
      el("p", { class: "across" }, across.name),
      el("p", { class: "down" }, down.name),
      scroller(`${title}: ${down.name} down, ${across.name} across`, table),
    ),
    detail,
  ];
}

/** The same grid as shapes for a picture, from `top` down. It may need more than the `width` it is given. */
export function gridShapes({ title, down, across, cells, heats }, width, top) {
  const left = 40 + 7.2 * Math.max(...down.labels.map((label) => label.length));
  const longest = Math.max(...[...across.labels, ...cells.flat()].map((text) => text.length));
  const [wide, high] = [Math.max(7.2 * longest + 16, (width - left) / across.labels.length), 36];
  const heading = paragraph(title, 0, top, width, { class: "title start" });
  const start = heading.bottom + 44;
  const [right, bottom] = [left + wide * across.labels.length, start + high * down.labels.length];
  const drawOne = (cell, place) => {
    const [x, y] = [
      left + wide * (place % across.labels.length),
      start + high * Math.floor(place / across.labels.length),
    ];
    const [now, before] = [cell].flat();
    return [
      svg("rect", { class: "cell", x, y, width: wide - 2, height: high - 2, style: { "--heat": heats[place] } }),
      svg("text", { class: "figure", x: x + wide / 2, y: y + (before ? 15 : 21) }, now),
      before && svg("text", { class: "figure was", x: x + wide / 2, y: y + 29 }, `was ${before}`),
    ];
  };
  const nodes = [
    heading.nodes,
    svg("text", { class: "title", x: (left + right) / 2, y: start - 26 }, across.name),
    svg("text", { class: "title", transform: `translate(12 ${(start + bottom) / 2}) rotate(-90)` }, down.name),
    across.labels.map((label, column) => svg("text", { x: left + wide * (column + 0.5), y: start - 7 }, label)),
    down.labels.map((label, row) => svg("text", { class: "end", x: left - 7, y: start + high * row + 21 }, label)),
    cells.map(drawOne),
  ];
  return { nodes, bottom, right };
}
