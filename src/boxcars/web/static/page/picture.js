// A chart as a PNG file. The page's security policy lets no made-up image load, so the shapes are painted
// on a canvas one by one, in the colours that the style sheet gives them.
import { el, svg } from "../dom.js";
import { chartShapes, paragraph } from "./charts.js";
import { gridShapes } from "./grid.js";

const WIDTH = 720;
const BORDER = 24;
const MOST_PIXELS = 16_000_000; // what a phone's canvas can hold

function paint(pen, shape, origin) {
  const style = getComputedStyle(shape);
  const number = (name) => Number(shape.getAttribute(name));
  const { a, b, c, d, e, f } = shape.getCTM();
  pen.setTransform(origin);
  pen.transform(a, b, c, d, e, f);
  Object.assign(pen, {
    fillStyle: style.fill,
    strokeStyle: style.stroke,
    lineWidth: parseFloat(style.strokeWidth),
    lineJoin: "round",
  });
  pen.setLineDash(style.strokeDasharray.split(",").map(parseFloat).filter(Boolean));
  if (shape.tagName === "text") {
    Object.assign(pen, {
      font: `${style.fontWeight} ${style.fontSize} ${style.fontFamily}`,
      textAlign: style.textAnchor.replace("middle", "center"),
    });
    pen.fillText(shape.textContent, number("x"), number("y"));
    return;
  }
  const path = new Path2D(shape.getAttribute("d") ?? "");
  if (shape.tagName === "rect") path.rect(number("x"), number("y"), number("width"), number("height"));
  if (style.stroke !== "none") pen.stroke(path);
  if (style.fill !== "none") pen.fill(path);
}

/** A panel's chart or grid under a heading and some lines of small print, always on white. */
export function pictureOf({ chart, grid }, heading, remarks) {
  const lines = [paragraph(heading, 0, 0, WIDTH * 0.7, { class: "heading start" })];
  for (const remark of remarks) lines.push(paragraph(remark, 0, lines.at(-1).bottom + 6, WIDTH, { class: "start" }));
  const {
    nodes,
    bottom,
    right = WIDTH,
  } = (chart ? chartShapes : gridShapes)(chart ?? grid, WIDTH, lines.at(-1).bottom + 14);
  const drawing = svg(
    "svg",
    { width: right, height: bottom },
    lines.map((line) => line.nodes),
    nodes,
  );
  const holder = document.body.appendChild(el("div", { class: "picture" }, drawing));
  const [width, height] = [right + 2 * BORDER, bottom + 2 * BORDER];
  const zoom = Math.min(2, Math.sqrt(MOST_PIXELS / (width * height)), 16_000 / Math.max(width, height));
  const canvas = el("canvas", { width: Math.ceil(width * zoom), height: Math.ceil(height * zoom) });
  const pen = canvas.getContext("2d");
  pen.fillStyle = "white";
  pen.fillRect(0, 0, canvas.width, canvas.height);
  const origin = new DOMMatrix().scale(zoom).translate(BORDER, BORDER);
  for (const shape of drawing.querySelectorAll("path, rect, text")) paint(pen, shape, origin);
  holder.remove();
  return new Promise((resolve) => canvas.toBlob(resolve));
}
