// Bar and line charts, drawn to the width that they are given. The server says what is in one:
// {kind, across, up, is_chance, are_words, columns: [{at, label}], series: [{name, points}]}.
import { el, show, svg } from "../dom.js";

const MARGIN = { top: 20, right: 12, left: 46 };
const CHAR_WIDTH = 7.2;
const LINE = 16;
const MOST_BARS = 150;
// A series is told by its marker and its dashes, as well as by its colour.
const MARKERS = [
  "M0-4a4 4 0 1 0 .01 0z",
  "M-3.6-3.6h7.2v7.2h-7.2z",
  "M0-4.8 4.6 3.6h-9.2z",
  "M0-5 5 0 0 5-5 0z",
  "M0 4.8 4.6-3.6h-9.2z",
  "M-1.5-4.5h3v3h3v3h-3v3h-3v-3h-3v-3h3z",
];

const longest = (texts) => texts.reduce((most, text) => Math.max(most, text.length), 0);
const widthOf = (texts) => longest(texts) * CHAR_WIDTH;
const cut = (text, room) => (text.length * CHAR_WIDTH > room ? `${text.slice(0, room / CHAR_WIDTH - 1)}…` : text);

/** Lines of text that fit a width, from `top` down. */
export function paragraph(text, x, top, room, attributes) {
  const most = Math.max(4, Math.floor(room / CHAR_WIDTH));
  const lines = text.match(new RegExp(`\\S.{0,${most - 1}}(?=\\s|$)|\\S{${most}}`, "g")) ?? [];
  const shown = lines.length > 3 ? [...lines.slice(0, 2), `${lines[2].slice(0, most - 1)}…`] : lines;
  const nodes = shown.map((line, place) => svg("text", { x, y: top + (place + 0.8) * LINE, ...attributes }, line));
  return { nodes, bottom: top + shown.length * LINE };
}

/** Round numbers that take in `low` to `high`, in about `count` steps. */
function ticksOver(low, high, count) {
  const rough = (high - low || 1) / count;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((factor) => factor * power >= rough * 0.999);
  const [first, last] = [Math.floor(low / step), Math.ceil(high / step - 1e-9)];
  return Array.from({ length: Math.max(last - first, 1) + 1 }, (_, place) =>
    Number(((first + place) * step).toPrecision(12)),
  );
}

function heightTicks({ series, is_chance }, count) {
  const heights = series.flatMap(({ points }) => points.map(({ height }) => height));
  const text = (tick) =>
    is_chance
      ? `${Number((tick * 100).toPrecision(6))}%`
      : tick.toLocaleString("en", {
          notation: Math.abs(tick) < 1e15 ? "compact" : "scientific",
          maximumSignificantDigits: 4,
        });
  return ticksOver(Math.min(0, ...heights), Math.max(0, ...heights), count).map((at) => ({ at, label: text(at) }));
}

const scale = (low, high, from, to) => (at) => from + ((at - low) / (high - low)) * (to - from);
const marker = (number, x, y, ...children) =>
  svg(
    "path",
    {
      class: "marker",
      d: MARKERS[(number + Math.floor(number / MARKERS.length)) % MARKERS.length],
      transform: `translate(${x} ${y})`,
    },
    children,
  );
const group = (number, ...children) => svg("g", { class: `series series-${number}` }, children);
const tipOf = ({ columns, series }, { name }, { column, text }) =>
  svg("title", {}, `${series.length > 1 ? `${name}, ` : ""}${columns[column].label}: ${text}`);

function drawKey({ kind, series }, width, top) {
  let [x, y, bottom] = [0, top, top];
  const entries = series.map(({ name }, number) => {
    const room = 34 + widthOf([name]) + 14;
    if (x > 0 && x + room > width) [x, y] = [0, bottom + 2];
    const sign =
      kind === "bars"
        ? svg("rect", { class: "swatch", x: x + 8, y: y + 3, width: 20, height: 11 })
        : [svg("path", { class: "swatch-line", d: `M${x} ${y + 8}h30` }), marker(number, x + 15, y + 8)];
    const label = paragraph(name, x + 34, y, width - x - 34, { class: "start" });
    [x, bottom] = [x + room, Math.max(bottom, label.bottom)];
    return group(number, sign, label.nodes);
  });
  return { nodes: svg("g", { class: "key" }, entries), bottom: bottom + 6 };
}

/** The labels of as many columns as there is room for, at round numbers. */
function labelledColumns({ columns }, band, width) {
  const room = widthOf(columns.map(({ label }) => label)) + 8;
  if (band >= room) return columns;
  const [first, last] = [columns[0], columns.at(-1)];
  const isScaled = columns.every(({ at, label }) => !/^[−\d]+$/.test(label) || at === Number(label.replace("−", "-")));
  const round = ticksOver(first.at, last.at, Math.max(1, width / (room + 8))).filter(
    (at) => at >= first.at && at <= last.at,
  );
  const ticks = round.filter(Number.isInteger).map((at) => ({ at, label: String(at).replace("-", "−") }));
  return isScaled && ticks.length > 1
    ? ticks
    : [first, last].map(({ at, label }) => ({ at, label: cut(label, width / 2.2) }));
}

function valueLabels(points, place, band, lift) {
  const texts = points.map(({ text }) => text);
  const short = texts.map((text) => text.replace(/^(\d+)\.\d%$/, (whole) => `${Math.round(parseFloat(whole))}%`));
  // Rounding must not make the possible 0%, nor the uncertain 100%.
  const safe = short.map((text, at) => (text === texts[at] ? text : ({ "0%": "<1%", "100%": ">99%" }[text] ?? text)));
  const fitting = [texts, safe].find((some) => widthOf(some) <= band - 3);
  return fitting?.map((text, at) =>
    svg("text", { class: "value", x: place(points[at])[0], y: place(points[at])[1] - lift }, text),
  );
}

function drawBars(chart, { x, y, band }) {
  const { columns, series } = chart;
  const width = Math.max(1, Math.min(band * 0.8, 84) / series.length);
  return series.map((one, number) => {
    const place = ({ column, height }) => [
      x(columns[column].at) + (number - (series.length - 1) / 2) * width,
      y(height),
    ];
    if (columns.length > MOST_BARS) {
      // Too many to tell apart, or to be worth an element each.
      const strokes = one.points.map(place).map(([left, top]) => `M${left.toFixed(1)} ${y(0)}V${top.toFixed(1)}`);
      return group(
        number,
        svg("path", { class: "bars", "stroke-width": Math.max(band + 0.3, 1), d: strokes.join("") }),
      );
    }
    const drawBar = (point) => {
      const [middle, top] = place(point);
      const height = Math.max(1, Math.abs(y(0) - top));
      const box = { class: "bar", x: middle - width / 2, y: point.height < 0 ? y(0) : y(0) - height, width, height };
      return svg("rect", box, tipOf(chart, one, point));
    };
    return group(number, one.points.map(drawBar), series.length === 1 && valueLabels(one.points, place, band, 6));
  });
}

function drawLines(chart, { x, y, band }) {
  const { columns, series } = chart;
  const place = ({ column, height }) => [x(columns[column].at), y(height)];
  return series.map((one, number) => {
    const { points } = one;
    const path = points.map(
      (point) =>
        (point.joined ? "L" : "M") +
        place(point)
          .map((at) => at.toFixed(1))
          .join(" "),
    );
    const every = band < 10 ? Math.ceil(points.length / 12) : 1;
    const isMarked = (point, at) => at % every === 0 || !(point.joined || points[at + 1]?.joined);
    return group(
      number,
      svg("path", { class: "line", d: path.join("") }),
      points.filter(isMarked).map((point) => marker(number, ...place(point), tipOf(chart, one, point))),
      series.length === 1 && valueLabels(points, place, band, 10),
    );
  });
}

function drawUpright(chart, width, top) {
  const { columns, across, up, kind } = chart;
  const title = paragraph(up, 0, top, width, { class: "title start" });
  const floor = title.bottom + Math.min(300, Math.max(190, width * 0.42));
  const ticks = heightTicks(chart, 5);
  const [left, right] = [Math.max(MARGIN.left, widthOf(ticks.map(({ label }) => label)) + 8), width - MARGIN.right];
  const gap = columns.length > 1 ? Math.min(...columns.slice(1).map(({ at }, before) => at - columns[before].at)) : 1;
  const [low, high] = [columns[0].at - gap / 2, columns.at(-1).at + gap / 2];
  const x = high > low ? scale(low, high, left, right) : () => (left + right) / 2;
  const y = scale(ticks[0].at, ticks.at(-1).at, floor, title.bottom + MARGIN.top);
  const band = (high > low ? gap / (high - low) : 1) * (right - left);
  const nodes = [
    title.nodes,
    ticks.map(({ at, label }) => [
      svg("path", { class: at === 0 ? "axis" : "rule", d: `M${left} ${y(at)}H${right}` }),
      svg("text", { class: "end", x: left - 7, y: y(at) + 4 }, label),
    ]),
    labelledColumns(chart, band, right - left).map(({ at, label }) => {
      const half = widthOf([label]) / 2;
      return svg("text", { x: Math.min(x(at), width - half), y: floor + 18 }, label);
    }),
    svg("text", { class: "title", x: (left + right) / 2, y: floor + 38 }, cut(across, right - left)),
    // Backward, so that an edited game's lines, which come first, lie over the shipped game's.
    kind === "bars" ? drawBars(chart, { x, y, band }) : drawLines(chart, { x, y, band }).reverse(),
  ];
  return { nodes, bottom: floor + 44 };
}

/** Bars that run across, each under its words, for words too long to stand side by side. */
function drawSideways(chart, width, top) {
  const { columns, series, across, up } = chart;
  const ticks = heightTicks(chart, 4);
  const x = scale(ticks[0].at, ticks.at(-1).at, 0, width - 56);
  const title = paragraph(`${up}, by ${across.toLowerCase()}`, 0, top, width, { class: "title start" });
  let y = title.bottom;
  const drawColumn = ({ label }, column) => {
    const words = paragraph(label, 0, y + 5, width, { class: "start" });
    y = words.bottom;
    const bars = series.map((one, number) => {
      const point = one.points.find((each) => each.column === column);
      const [from, to] = [x(0), x(point?.height ?? 0)].sort((a, b) => a - b);
      y += 15;
      return group(
        number,
        point &&
          svg(
            "rect",
            { class: "bar", x: from, y: y - 14, width: Math.max(1, to - from), height: 13 },
            tipOf(chart, one, point),
          ),
        svg("text", { class: "value start", x: to + 5, y: y - 3 }, point?.text ?? "–"),
      );
    });
    return [words.nodes, bars];
  };
  return { nodes: [title.nodes, columns.map(drawColumn)], bottom: y + 4 };
}

/** A chart's shapes, from `top` down. */
export function chartShapes(chart, width, top = 0) {
  const key = chart.series.length > 1 ? drawKey(chart, width, top) : { bottom: top };
  const isCrowded =
    chart.are_words && (widthOf(chart.columns.map(({ label }) => label)) + 8) * chart.columns.length > width - 60;
  const plot = (isCrowded && chart.kind === "bars" ? drawSideways : drawUpright)(chart, width, key.bottom);
  return { nodes: [key.nodes, plot.nodes], bottom: plot.bottom };
}

export function drawChart(chart) {
  const holder = el("div", { class: "chart" });
  let drawnAt = 0;
  const observer = new ResizeObserver(() => {
    const width = holder.clientWidth;
    if (!holder.isConnected) observer.disconnect();
    if (!width || width === drawnAt) return;
    drawnAt = width;
    const { nodes, bottom } = chartShapes(chart, width);
    const label = `Chart: ${chart.up}, by ${chart.across.toLowerCase()}. The table has the figures.`;
    // In the next frame, as a new height would set the observer off again.
    requestAnimationFrame(() =>
      show(holder, svg("svg", { viewBox: `0 0 ${width} ${bottom}`, role: "img", "aria-label": label }, nodes)),
    );
  });
  observer.observe(holder);
  return holder;
}
