// The order of turns.
import { button, el } from "../dom.js";
import { valueText } from "../format.js";
import { aimButton, INITIATIVE, rollBox, throwForm } from "./roller.js";
import {
  confirm,
  crossButton,
  deed,
  field,
  form,
  icon,
  numberInput,
  openDialog,
  redraw,
  submitButton,
  textInput,
} from "./widgets.js";

const LARGEST = 10_000;
// A thumb that is already on its way to Next means the turn that was showing a moment ago.
const GLANCE_MS = 600;

export function addToOrder(table) {
  const name = textInput({ maxlength: 60, placeholder: "Goblin", autofocus: true });
  const value = numberInput(10, -LARGEST, LARGEST);
  openDialog("Add to the initiative order", (close) => {
    async function add() {
      await table.act("/initiative", { name: name.value, value: value.valueAsNumber, add: true });
      close();
      table.emit("pane", "table");
    }
    function rollInstead() {
      close();
      rollIntoOrder(table, name.value);
    }
    const about = el("p", { class: "muted small" }, "The highest goes first. One more of the same name gets a number.");
    return form(
      [about, field("Name", name), field("Initiative", value)],
      [submitButton("Add"), button("Roll for it…", rollInstead)],
      add,
    );
  });
}

function rollIntoOrder(table, typed) {
  const name = textInput({ maxlength: 60, placeholder: "Goblin", value: typed });
  const box = rollBox(table, "Their roll");
  box.input.placeholder = "d20+2, or 3x d20+2 for three";
  const describe = () => ({ ...box.roll(), name: name.value, initiative: true });
  openDialog("Roll for initiative", (close) =>
    throwForm(table, [field("Name", name), box.nodes], "/rolls", describe, { onthrown: close }),
  );
}

function change(table, entry) {
  const name = textInput({ maxlength: 64, value: entry.name });
  const value = numberInput(entry.value, -LARGEST, LARGEST);
  const out = el("button", { formnovalidate: true }, "Take out");
  async function send(pressed) {
    if (pressed === out) return table.act("/initiative", { name: entry.name });
    const changes = {
      ...(name.value !== entry.name && { rename: name.value }),
      ...(value.valueAsNumber !== entry.value && { value: value.valueAsNumber }),
    };
    if (Object.keys(changes).length) await table.act("/initiative", { name: entry.name, ...changes });
  }
  const delay =
    entry.name === table.state.initiative.turn &&
    el("p", { class: "muted small" }, "To delay, give a lower number. The turn passes on, and comes back there.");
  openDialog(entry.name, (close) =>
    form([field("Initiative", value), delay, field("Name", name)], [submitButton("Change"), out], (pressed) =>
      send(pressed).then(close),
    ),
  );
}

/** End the turn that is showing. If someone else has just done so, there is nothing to complain of. */
async function step(table, path, since) {
  try {
    await table.act(path, { ends: since ?? 0 });
  } catch (error) {
    if (error.kind !== "Conflict") throw error;
    await table.refresh();
    if (table.state.initiative.since === since) throw error;
  }
}

function drawOrder(table, isTooSoon) {
  const { me } = table;
  const { entries, turn, since, acted, last_round: lastRound } = table.state.initiative;
  const isMyTurn = entries.some(({ name, player }) => name === turn && player === me.id);
  const drawEntry = (entry) => {
    const label = [el("span", { class: "badge" }, valueText(entry.value)), " ", entry.name];
    return el(
      "li",
      { "aria-current": entry.name === turn && "true" },
      me.gm ? button(label, () => change(table, entry), { class: "quiet" }) : el("span", {}, label),
    );
  };
  const end = () =>
    confirm("End the initiative order?", "Everyone rolls again for the next one.", "End it", () =>
      table.act("/initiative/end"),
    );
  const next = () => step(table, "/initiative/turns", since);
  const back = () => step(table, "/initiative/back", since);
  return [
    // A lone combatant's turns all look alike, and `redraw` would keep the buttons of the first.
    el("ol", { "data-since": since }, entries.map(drawEntry)),
    !me.gm && !entries.some(({ player }) => player === me.id) && aimButton(table, INITIATIVE, "Roll for initiative"),
    isMyTurn && deed("End my turn", next, { class: "primary" }),
    me.gm && [
      turn &&
        deed(icon("back"), back, { class: "quiet cross", "aria-label": "Back a turn", disabled: !acted && !lastRound }),
      deed(turn ? "Next" : "Start", next, { disabled: isTooSoon }),
      crossButton("End the initiative order", end),
    ],
  ];
}

export function drawInitiative(table) {
  const card = el("section", { class: "initiative card", "aria-label": "Initiative order" });
  let glance = null;
  function showWhoseTurn() {
    const list = card.querySelector("ol");
    const current = list?.querySelector("[aria-current]");
    if (current) list.scrollLeft += current.getBoundingClientRect().left - list.getBoundingClientRect().left - 12;
  }
  function draw() {
    const before = card.firstChild;
    redraw(card, table.state.initiative.entries.length > 0 && drawOrder(table, glance !== null));
    if (card.firstChild !== before) showWhoseTurn();
  }
  table.onState(draw);
  table.on("event", (event, isNew) => {
    if (!(isNew && event.turn && table.me.gm) || event.player === table.me.id) return;
    clearTimeout(glance);
    glance = setTimeout(() => {
      glance = null;
      draw();
    }, GLANCE_MS);
  });
  // Behind another tab the strip has no width, and so cannot scroll until it is shown.
  new ResizeObserver(showWhoseTurn).observe(card);
  return card;
}
