// One die or card as a picture. Each thing that can happen to a die has a shape of its own, as well as a colour.
import { el, svg } from "./dom.js";
import { valueText } from "./format.js";

const SQUARE = "M14 6h20a8 8 0 0 1 8 8v20a8 8 0 0 1-8 8H14a8 8 0 0 1-8-8V14a8 8 0 0 1 8-8z";
const ROUND = "M24 5a19 19 0 1 0 .01 0z";
const OUTLINES = {
  d4: "M24 3 46 41H2z",
  d6: SQUARE,
  d8: "M24 3 45 24 24 45 3 24z",
  d10: "M24 3 44 22v8L24 44 4 30v-8z",
  d12: "M24 4 44.5 19 36.5 43h-25L3.5 19z",
  d20: "M24 3 42.5 13.5v21L24 45 5.5 34.5v-21z",
  df: SQUARE,
};
// Places on a three-by-three grid, counted across from the top left.
const PIPS = { 1: [4], 2: [2, 6], 3: [2, 4, 6], 4: [0, 2, 6, 8], 5: [0, 2, 4, 6, 8], 6: [0, 2, 3, 5, 6, 8] };
const STAR = Array.from({ length: 16 }, (_, point) => {
  const [reach, angle] = [point % 2 ? 6.2 : 10, (point * Math.PI) / 8];
  return `${(reach * Math.sin(angle)).toFixed(1)},${(reach * Math.cos(angle)).toFixed(1)}`;
}).join(" ");
const SUITS = { spades: "♠", hearts: "♥", diamonds: "♦", clubs: "♣" };
const PLAYING_CARD = /^(ace|king|queen|jack|[akqj]|\d+) (?:of )?(spades|hearts|diamonds|clubs)$/i;

const disc = () => svg("circle", { r: 7.5 });
const AGAIN = { at: "43 4", back: disc, sign: "M3.4 1.5A3.7 3.7 0 1 1 2.6-2.6M3.4-4.4v2.8H.6" };
const BADGES = {
  success: { at: "42 42", back: disc, sign: "M-3.4.2-1 2.7 3.4-2.5" },
  counted: { at: "42 42", back: disc, sign: "M-3.4.2-1 2.7 3.4-2.5" },
  failure: { at: "42 42", back: disc, sign: "M-3.5 0h7" },
  explodes: { at: "43 4", back: () => svg("polygon", { points: STAR }), sign: "M0-3.8V.6M0 3.7v.1" },
  matches: AGAIN,
  rerolled: AGAIN,
  merged: { at: "5 5", back: disc, sign: "M-3.5 0h7M0-3.5v7" },
};
export const MEANINGS = {
  success: "success",
  counted: "counted",
  failure: "takes one off",
  explodes: "explodes",
  matches: "matches, thrown again",
  rerolled: "re-rolled",
  merged: "added to an earlier die",
  out: "does not count",
};

/** The keys of MEANINGS that apply to a die of a roll's JSON. `scoring` is the one for a die with points. */
export function marksOf({ points, again, fate }, scoring = "success") {
  const isOut = fate === "dropped" || fate === "rerolled";
  const score = !isOut && (points > 0 ? scoring : points < 0 && "failure");
  return [score, again, fate === "merged" && "merged", isOut && "out"].filter(Boolean);
}

function drawFace(kind, face) {
  if (kind === "d6" && PIPS[face]) {
    const at = (line) => 15 + 9 * line;
    return PIPS[face].map((pip) =>
      svg("circle", { class: "pip", cx: at(pip % 3), cy: at(Math.floor(pip / 3)), r: 3.3 }),
    );
  }
  const text = kind === "df" ? ["−", "", "+"][face + 1] : valueText(face);
  const size = kind === "df" ? 28 : Math.min(19, 54 / text.length);
  return svg("text", { class: "pip", x: 24, y: kind === "d4" ? 29 : 24.5, "font-size": size }, text);
}

function drawBadge(mark) {
  const { at, back, sign } = BADGES[mark];
  return svg("g", { class: `mark ${mark}`, transform: `translate(${at})` }, back(), svg("path", { d: sign }));
}

/** A mark alone, for a legend. */
export function drawMark(mark) {
  if (!(mark in BADGES)) return drawDie({ die: "d6" }, [mark]);
  const [x, y] = BADGES[mark].at.split(" ");
  return svg("svg", { class: "die", viewBox: `${x - 11} ${y - 11} 22 22` }, drawBadge(mark));
}

/** Whether a face shows words. A very large number comes as a string too. */
export const isWorded = (face) => typeof face === "string" && !/^-?[\d/]+$/.test(face);

/** "A♠" for the ace of spades. Null for any face that is no playing card. */
export function cardSign(face) {
  const [, rank, suit] = String(face).match(PLAYING_CARD) ?? [];
  // The selector keeps a phone from drawing the suit as an emoji.
  return rank ? `${Number(rank) || rank[0].toUpperCase()}${SUITS[suit.toLowerCase()]}\ufe0e` : null;
}

/** Words need more room than a die's outline has, so these are tiles that grow. */
function drawTile({ die, face, card, sign: symbols }, marks, label) {
  const sign = cardSign(face);
  // Symbol dice often go by their colour.
  const style = /^[a-z]+$/i.test(die) && CSS.supports("color", die) ? { "--tint": die } : {};
  const kinds = [
    "tile",
    card && "playing",
    sign && "signed",
    /[♥♦]/.test(sign) && "red",
    face === "blank" && "empty",
    String(face).split(" ").length > 3 && "long",
  ];
  return el(
    "span",
    { class: ["die", ...kinds.filter(Boolean), ...marks].join(" "), role: "img", "aria-label": label, style },
    symbols && !sign && el("span", { class: "symbols" }, symbols),
    el("span", { class: "words" }, sign ?? valueText(face)),
    marks.filter((mark) => mark in BADGES).map((mark) => el("span", { class: `corner at-${mark}` }, drawMark(mark))),
  );
}

/** drawDie({die: "d6", face: 5}) is a plain die; a die from a roll's JSON gets its marks too. */
export function drawDie(die, marks = marksOf(die)) {
  const kind = die.die.toLowerCase();
  const adjusted = die.worth != null && die.worth !== die.face && `worth ${die.worth}`;
  const label = [`${die.die}: ${die.face}`, adjusted, ...marks.map((mark) => MEANINGS[mark])]
    .filter(Boolean)
    .join(", ");
  if (die.card || isWorded(die.face)) return drawTile(die, marks, label);
  return svg(
    "svg",
    { class: ["die", ...marks].join(" "), viewBox: "-1 -4 54 54", role: "img", "aria-label": label },
    svg("path", { class: "body", d: OUTLINES[kind] ?? ROUND }),
    die.face != null && drawFace(kind, die.face),
    marks.includes("out") && svg("path", { class: "strike", d: "M5 43 43 5" }),
    marks.filter((mark) => mark in BADGES).map(drawBadge),
  );
}
