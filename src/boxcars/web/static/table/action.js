// A tap on a sheet: the roll part by part, its odds, and what the player may add for this roll alone.
import { button, el } from "../dom.js";
import { oddsPanel } from "./odds.js";
import { throwForm } from "./roller.js";
import { chip, crossButton, field, numberInput, openDialog, redraw, signed, stepper, textInput } from "./widgets.js";

function drawParts(parts) {
  const amount = (dice, place) => (dice == null ? "" : place || dice < 0 ? signed(dice) : dice);
  return parts.map(({ name, dice }, place) =>
    el("li", { class: dice < 0 ? "penalty" : null }, el("span", {}, name), el("b", {}, amount(dice, place))),
  );
}

function modifierRows(onchange) {
  const node = el("div", { class: "stack extras" });
  const rows = new Set();
  function add() {
    const name = textInput({
      required: false,
      maxlength: 40,
      placeholder: "Wet rock",
      "aria-label": "Modifier name",
      oninput: onchange,
    });
    const amount = el("span");
    const row = { name, dice: -1 };
    const step = (by) => {
      // Zero is no modifier, so the steps pass over it.
      row.dice += row.dice + by === 0 ? 2 * by : by;
      redraw(amount, stepper("modifier", row.dice, step, { min: -20, max: 20 }));
      onchange();
    };
    const remove = () => {
      rows.delete(row);
      line.remove();
      onchange();
    };
    const line = el("div", { class: "inline" }, name, amount, crossButton("Remove the modifier", remove));
    node.append(line);
    rows.add(row);
    step(0);
  }
  const value = () =>
    [...rows].map(({ name, dice }) => ({ name: name.value.trim() || (dice < 0 ? "Penalty" : "Bonus"), dice }));
  return { nodes: [node, button("Add a bonus or penalty", add, { class: "add" })], value };
}

/** A control for an option. `value()` is undefined while it is left alone. */
function drawOption(table, option, onchange, signal) {
  const { type, label, spends, required } = option;
  const note = el("span", { class: "muted" });
  let control, value;
  if (type === "flag") {
    control = el("input", { type: "checkbox" });
    value = () => control.checked || undefined;
  } else if (type === "number") {
    control = Object.assign(numberInput(null, option.min, option.max), { required, placeholder: option.default ?? "" });
    value = () => (control.value === "" ? undefined : control.valueAsNumber);
  } else {
    const choices = option.choices ?? Object.keys(table.me.playing.fields[option.ratings]);
    const unset = el("option", { value: "" }, option.default == null ? "None" : `As usual (${option.default})`);
    control = el(
      "select",
      { required },
      unset,
      choices.map((choice) => el("option", {}, choice)),
    );
    value = () => control.value || undefined;
  }
  control.addEventListener("input", onchange);
  table.onState(() => {
    const stock = table.me.playing?.resources[spends];
    if (!stock) return;
    control.disabled = Boolean(stock.objection);
    note.textContent = stock.objection && stock.left ? " next round" : ` ${stock.left} left`;
  }, signal);
  return {
    option,
    node: type === "flag" ? chip(control, label, note) : field([label, note], control),
    value: () => (control.disabled ? undefined : value()),
  };
}

export function openAction(table, title, name, tapped) {
  const { layout } = table;
  const roll = layout.rolls.find((each) => each.name === name);
  openDialog(title, (close, signal) => {
    const parts = el("ul", { class: "parts", "aria-label": "The pool" });
    const odds = oddsPanel(table);
    const extras = roll.modifiers ? modifierRows(preview) : null;
    const options = roll.options.map((option) => drawOption(table, option, preview, signal));
    const action = () => ({
      roll: name,
      ...tapped,
      ...(extras && { modifiers: extras.value() }),
      ...Object.fromEntries(options.map(({ option, value }) => [option.name, value()])),
    });

    function preview() {
      odds.follow(async (asking) => {
        const shown = await table.preview({ action: action() }, asking);
        redraw(parts, drawParts(shown.parts));
        return shown;
      });
    }
    table.onState(() => (table.me.playing && table.layout === layout ? preview() : close()), signal);

    const nodes = (isFlag) =>
      options.filter(({ option }) => (option.type === "flag") === isFlag).map(({ node }) => node);
    const fields = [
      parts,
      odds.node,
      el("div", { class: "row" }, nodes(true)),
      el("div", { class: "pair" }, nodes(false)),
      extras?.nodes,
    ];
    return throwForm(table, fields, "/rolls", () => ({ action: action() }), { onthrown: close, signal, isFree: true });
  });
}
