// Saved rolls: one's own, and those that the GM shares.
import { button, el } from "../dom.js";
import { oddsPanel } from "./odds.js";
import { rollBox, throwForm } from "./roller.js";
import {
  askFor,
  chip,
  confirm,
  crossButton,
  field,
  heading,
  notationInput,
  numberInput,
  openDialog,
  redraw,
  textInput,
  typedIn,
} from "./widgets.js";

const tidy = (text) =>
  text
    .trim()
    .split(/[^\S\n]+/)
    .join(" ");

function askForNumber(table, { name, text, dialect }) {
  openDialog(name, (close, signal) => {
    const odds = oddsPanel(table);
    const input = Object.assign(numberInput(), { autofocus: true });
    const describe = () => ({ text, dialect, name, number: input.valueAsNumber });
    const find = async (asking) =>
      Number.isInteger(input.valueAsNumber) ? { ...(await table.preview(describe(), asking)), dialect } : { text: "" };
    input.addEventListener("input", () => odds.follow(find, { isTyping: true }));
    return throwForm(table, [el("code", {}, text), field("Number", input), odds.node], "/rolls", describe, {
      onthrown: close,
      signal,
      isFree: true,
    });
  });
}

function save(table, { text: typed, dialect }) {
  const name = textInput({ maxlength: 40, autofocus: true });
  const text = notationInput(typed);
  const shared = el("input", { type: "checkbox" });
  const fields = [
    field("Name", name),
    field("It rolls", text),
    el(
      "p",
      { class: "muted small" },
      "A ? asks for a number each time, as in 1d20 + ?.",
      dialect && ` It is read as ${table.game.dialects[dialect]} does.`,
    ),
    table.me.gm && el("div", {}, chip(shared, "Share with the players")),
  ];
  askFor("Save this roll", fields, "Save", async () => {
    const roll = { name: tidy(name.value), text: tidy(typedIn(text)), shared: shared.checked, dialect };
    const isNamesake = (other) => other.name.toLowerCase() === roll.name.toLowerCase();
    const store = () =>
      table.editSheet((sheet) => ({ saved: [...sheet.saved.filter((other) => !isNamesake(other)), roll] }));
    const old = (await table.ask("/sheet")).saved.find((other) => isNamesake(other) && other.text !== roll.text);
    if (old)
      confirm(`Replace ${old.name}?`, `It rolls ${old.text} now, and would roll ${roll.text}.`, "Replace it", store);
    else await store();
  });
}

function forget(table, { name, text }) {
  const without = (sheet) => {
    const place = sheet.saved.findIndex((roll) => roll.name === name && roll.text === text);
    return { saved: sheet.saved.filter((_, other) => other !== place) };
  };
  confirm(`Forget ${name}?`, `It rolls ${text}.`, "Forget it", () => table.editSheet(without));
}

export function drawTypedRoll(table) {
  const box = rollBox(table, "Roll text");
  const saved = el("div", { class: "row saved" });
  // A roll goes by a saved name only when that was tapped, and its text is still in the box.
  let tapped = null;
  box.input.addEventListener("input", () => (tapped = null));

  function drawSaved(roll) {
    function tap() {
      if (roll.takes_number) return askForNumber(table, roll);
      tapped = roll;
      box.set(roll);
    }
    return el(
      "span",
      { class: roll.shared ? "shared" : null },
      button(roll.name, tap, { title: roll.shared ? `${roll.text}, shared by the GM` : roll.text }),
      (table.me.gm || !roll.shared) && crossButton(`Forget ${roll.name}`, () => forget(table, roll)),
    );
  }
  table.onState(() => redraw(saved, table.state.saved.map(drawSaved)));

  const describe = () => ({ ...box.roll(), name: tapped?.text === box.roll().text ? tapped.name : undefined });
  return el(
    "section",
    { class: "card stack typed", "aria-label": "Any roll" },
    heading(
      "Any roll",
      button("Save…", () => save(table, box.roll()), { class: "quiet" }),
    ),
    saved,
    throwForm(table, box.nodes, "/rolls", describe, { isFree: true }),
  );
}
