// A character, drawn from its game's layout. The server works out every number: no rule is here.
import { button, el } from "../dom.js";
import { capital, valueText } from "../format.js";
import { openAction } from "./action.js";
import { draftOf, editCharacter, importSheet } from "./editor.js";
import { badge, chip, complain, deed, drawFigures, heading, redraw, signed, stepper } from "./widgets.js";

const MOST_PIPS = 6;

const fieldsOf = (layout, type) => layout.fields.filter((field) => field.type === type);
const ratingOf = (layout, field, entry) => field.ratings && entry[layout.field(field.ratings).each];

function drawResource({ label }, { left, full }) {
  const places = Math.max(left, full);
  const pips =
    places <= MOST_PIPS &&
    Array.from({ length: places }, (_, place) => el("i", { class: place < left ? "held" : null }));
  return el(
    "span",
    { class: "resource" },
    `${label} ${left}`,
    pips ? el("span", { "aria-hidden": "true" }, pips) : ` of ${full}`,
  );
}

/** What a character has left, and everything that bears on their rolls by itself. */
export function drawStanding(layout, { fields, resources, conditions, problem }) {
  const tone = (number) => (number == null ? "" : number < 0 ? "bad" : "good");
  function drawEntry(field, entry) {
    const [rating, number, { gives }] = [ratingOf(layout, field, entry), entry[field.amount], field.effect];
    const on = rating ? ` (${rating})` : "";
    if (gives === "modifiers") return badge(`${entry.name} ${signed(number)}${on}`, tone(number));
    return badge(
      field.amount ? `${entry.name}: ${gives} ${valueText(number)}${on}` : `${capital(gives)}: ${entry.name}${on}`,
      "gold",
    );
  }
  return [
    layout.resources.map((resource) => drawResource(resource, resources[resource.name])),
    conditions.map(({ name, adds }) => badge(adds == null ? name : `${name} ${signed(adds)}`, tone(adds))),
    layout.fields
      .filter(({ effect, picked }) => effect && !picked)
      .map((field) => fields[field.name].map((entry) => drawEntry(field, entry))),
    problem && el("p", { class: "slip small" }, problem),
  ];
}

/** A field as [label, figure] lines. */
function linesOf(layout, field, value) {
  if (field.type === "ratings") return Object.entries(value);
  if (field.type !== "list")
    return value === "" ? [] : [[field.label, field.type === "flag" ? (value ? "yes" : "no") : value]];
  return value.map((entry) => {
    const rating = ratingOf(layout, field, entry);
    const number = entry[field.amount] ?? field.effect?.worth;
    return [rating ? `${rating} (${entry.name})` : entry.name, number == null ? field.each : signed(number)];
  });
}

export function drawWholeSheet(layout, { fields, values }, shown = layout.fields) {
  return drawFigures([
    ...shown.flatMap((field) => linesOf(layout, field, fields[field.name])),
    ...values.map(({ name, value }) => [name, value]),
  ]);
}

function drawTaps(table, { fields }) {
  const { layout } = table;
  const tile = (roll, title, figure, tapped, kind) =>
    button(
      [el("span", {}, title), figure != null && el("b", {}, figure)],
      () => openAction(table, title, roll.name, tapped),
      { class: kind },
    );
  function drawRated(roll) {
    const { each, name, label } = layout.field(roll.for_each);
    const picks = roll.picks.map(layout.field).flatMap((field) =>
      fields[field.name]
        .filter((entry) => entry[each] in fields[name])
        .map((entry) => {
          const worth = entry[field.amount] ?? field.effect.worth;
          const figure = `${valueText(fields[name][entry[each]])}${worth == null ? "" : signed(worth)}`;
          return tile(
            roll,
            `${entry[each]} (${entry.name})`,
            figure,
            { [each]: entry[each], [field.each]: entry.name },
            "picked",
          );
        }),
    );
    const ratings = Object.entries(fields[name]).map(([rating, number]) =>
      tile(roll, rating, valueText(number), { [each]: rating }),
    );
    return [
      layout.rolls.length > 1 && el("h3", { class: "eyebrow" }, roll.label),
      ratings.length
        ? el("div", { class: "taps", role: "group", "aria-label": roll.label }, picks, ratings)
        : el("p", { class: "muted small" }, `Edit the sheet to add ${label.toLowerCase()}.`),
    ];
  }
  const plain = layout.rolls.filter((roll) => !roll.for_each);
  return [
    layout.rolls.filter((roll) => roll.for_each).map(drawRated),
    plain.length > 0 &&
      el(
        "div",
        { class: "taps" },
        plain.map((roll) => tile(roll, roll.label, null, {})),
      ),
  ];
}

function drawSheet(table, playing) {
  const { layout } = table;
  const change = (name, next) =>
    table
      .editSheet((sheet) => ({ [layout.name]: { ...sheet[layout.name], [name]: next(table.me.playing.fields[name]) } }))
      .catch(complain);
  const track = ({ name, label, min, max }) => {
    const step = (by) => change(name, (now) => Math.min(max, Math.max(min, now + by)));
    return el(
      "div",
      { class: "field" },
      el("span", {}, label),
      stepper(label.toLowerCase(), playing.fields[name], step, { min, max }),
    );
  };
  const flag = ({ name, label }) =>
    chip(
      el("input", {
        type: "checkbox",
        checked: playing.fields[name],
        onchange: ({ target }) => change(name, () => target.checked),
      }),
      label,
    );
  // A resource that a roll spends is spent there.
  const isSpentByRolls = ({ name, rerolls }) =>
    rerolls || layout.rolls.some((roll) => [roll, ...roll.options].some(({ spends }) => spends === name));
  const spend = ({ name, label }) =>
    deed(`Spend 1 ${label}`, () => table.act("/spends", { resource: name }), {
      disabled: Boolean(playing.resources[name].objection),
    });
  const isDrawnAbove = (field) =>
    field.track || field.type === "flag" || field.effect || layout.rolls.some((roll) => roll.for_each === field.name);
  return [
    heading(
      table.me.name,
      button("Edit", () => editCharacter(table), { class: "quiet" }),
    ),
    el("div", { class: "row" }, drawStanding(layout, playing)),
    drawTaps(table, playing),
    el("div", { class: "pair" }, layout.fields.filter((field) => field.track).map(track)),
    el(
      "div",
      { class: "row" },
      fieldsOf(layout, "flag").map(flag),
      layout.resources.filter((resource) => !isSpentByRolls(resource)).map(spend),
    ),
    drawWholeSheet(
      layout,
      playing,
      layout.fields.filter((field) => !isDrawnAbove(field)),
    ),
  ];
}

const drawNoSheet = (table) => [
  el("h2", {}, `Playing ${table.game.title}?`),
  el("p", { class: "muted small" }, table.layout.help || "With a character, one tap makes a roll."),
  el(
    "div",
    { class: "row" },
    button("Make a character", () => editCharacter(table)),
    button("Import…", () => importSheet(table), { class: "quiet" }),
  ),
];

export function drawCharacter(table) {
  const card = el("section", { class: "character card stack", "aria-label": "Character" });
  function draw() {
    if (!table.layout) return redraw(card);
    const unsaved =
      draftOf(table).get() &&
      el(
        "div",
        { class: "inline" },
        el("p", { class: "small" }, "You have edits that are not saved."),
        button("Go on editing", () => editCharacter(table)),
      );
    redraw(card, unsaved, table.me.playing ? drawSheet(table, table.me.playing) : drawNoSheet(table));
  }
  table.onState(draw);
  table.on("draft", draw);
  return card;
}
