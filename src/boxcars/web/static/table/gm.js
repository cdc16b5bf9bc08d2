// What only the GM does: opposed rolls, tasks, evenings, and the end of the table.
import { button, el } from "../dom.js";
import { chooseGame } from "./game.js";
import { addToOrder } from "./initiative.js";
import { rollBox, throwForm } from "./roller.js";
import { seats } from "./seats.js";
import { askFor, confirm, field, numberInput, openDialog, select, textInput } from "./widgets.js";

function callOpposed(table) {
  const name = textInput({ maxlength: 60, placeholder: "The guard", autofocus: true });
  const box = rollBox(table, "Their roll");
  const describe = () => ({ name: name.value, ...box.roll() });
  openDialog("Call an opposed roll", (close) => [
    el("p", { class: "muted small" }, "The opponent rolls once, and each player rolls against that."),
    throwForm(table, [field("Opponent", name), box.nodes], "/opposed", describe, { onthrown: close }),
  ]);
}

export function startRound(table) {
  const { rematch } = table.state;
  return rematch ? rollOpponent(table, rematch) : table.act("/rounds");
}

function rollOpponent(table, rematch) {
  const box = rollBox(table, "Their roll");
  box.set(rematch);
  const describe = () => ({ ...rematch, ...box.roll() });
  openDialog(`${rematch.name} rolls again`, (close) => [
    el(
      "p",
      { class: "muted small" },
      "There was a tie, so the next round begins with this roll. Those who tied then roll again.",
    ),
    throwForm(table, box.nodes, "/rolls", describe, { onthrown: close }),
  ]);
}

function openTask(table) {
  const name = textInput({ maxlength: 60, placeholder: "Search the ruins", autofocus: true });
  const goal = numberInput(10, 1, 10_000);
  const time = numberInput(1, 1, 10_000);
  const unit = select(["seconds", "minutes", "hours", "days", "weeks"], "hours");
  const fields = [
    field("Task", name),
    field("Goal, in successes", goal),
    el("div", { class: "pair" }, field("Time for a round", time), field("Unit", unit)),
  ];
  askFor("Open a task", fields, "Open the task", async () => {
    await table.act("/tasks", {
      name: name.value,
      goal: goal.valueAsNumber,
      time: time.valueAsNumber,
      unit: unit.value,
    });
    table.emit("pane", "table");
  });
}

function startEvening(table) {
  const refilled = table.layout?.resources.filter(({ refresh }) => refresh !== "never").map(({ label }) => label) ?? [];
  const consequence = `${refilled.length ? `Each character gets back their ${refilled.join(" and ")}. ` : ""}Tasks keep their progress.`;
  confirm("Start a new evening?", consequence, "Start the evening", () => table.act("/evenings"));
}

function deleteTable(table) {
  const consequence =
    "Its log, sheets and seats go for everyone, and cannot be brought back. To keep the log, save it first under People.";
  confirm(`Delete ${table.state.name}?`, consequence, "Delete it for good", async () => {
    await table.ask("", null, { method: "DELETE" });
    seats.forget(table.id);
    location.replace("/table");
  });
}

export function drawGmTools(table) {
  const tool = (name, about, open) =>
    button([name, el("span", { class: "muted small" }, about)], () => open(table), {
      class: "tool",
      "aria-label": name,
      "aria-description": about,
    });
  return el(
    "section",
    { class: "card stack tools" },
    el("h2", {}, "Run the table"),
    tool("Choose the game", "One of ours, a game file or a house rule", chooseGame),
    tool("Call an opposed roll", "One opponent against each player", callOpposed),
    tool("Open a task", "Successes add up toward a goal", openTask),
    tool("Add to initiative", "An order of turns, highest first", addToOrder),
    tool("New evening", "What the sheets spend comes back", startEvening),
    button("Delete this table…", () => deleteTable(table), { class: "quiet" }),
  );
}
