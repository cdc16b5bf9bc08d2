// The opposed rolls and tasks that are on the table.
import { drawProgress, TONES, VERBS } from "../dice.js";
import { button, el } from "../dom.js";
import { plural } from "../format.js";
import { setProgress } from "./corrections.js";
import { aimButton } from "./roller.js";
import { badge, confirm, crossButton, icon, redraw, signed } from "./widgets.js";

const rollButton = (table, challenge, label) =>
  challenge.awaits.includes(table.me.id) && aimButton(table, challenge.id, `${label} ${challenge.name}`);

function drawOpposed(table, challenge) {
  const { opponent, entries, round } = challenge;
  const standing = ({ id, name }) => {
    const entry = entries.find(({ player }) => player === id);
    if (challenge.awaits.includes(id)) return el("li", {}, badge(`${name} to roll`));
    return el(
      "li",
      {},
      badge(`${name} ${VERBS[entry.outcome]}`, TONES[entry.outcome]),
      el("span", { class: "why muted small" }, entry.why),
    );
  };
  return {
    status: [
      round > 1 && `Round ${round} · `,
      "Beat ",
      el("b", {}, opponent.summary),
      challenge.is_tied && " · A tie, until the next round",
    ],
    action: rollButton(table, challenge, "Roll against"),
    body: [el("ul", { class: "standings" }, table.state.players.filter(({ gm }) => !gm).map(standing))],
  };
}

function drawTask(table, task) {
  const pace = plural(task.time, task.unit.slice(0, -1));
  const shares = task.entries.map(({ name, gain }) => `${name} ${signed(gain)}`).join(", ");
  const change = button("Set…", () => setProgress(table, task.id), {
    class: "quiet",
    "aria-label": `Set the progress of ${task.name}`,
  });
  return {
    status: [el("b", { class: "tally" }, `${task.progress} of ${task.goal}`), ` · ${task.time_spent} spent`],
    action: task.progress >= task.goal ? badge("Finished", "good") : rollButton(table, task, "Roll for"),
    body: [
      drawProgress(task.progress, task.goal),
      el("p", { class: "muted small" }, `${pace} a round`, shares && ` · ${shares}`, table.me.gm && change),
    ],
  };
}

// Kept low, so that on a phone the latest roll is still on the screen beneath.
function drawChallenge(table, challenge, fold) {
  const { id, kind, name } = challenge;
  const clear = () =>
    confirm(
      `Clear ${name}?`,
      "It leaves the table and takes no more rolls. The log keeps those made so far.",
      "Clear it",
      () => table.ask(`/challenges/${id}`, null, { method: "DELETE" }),
    );
  const { status, action, body } = (kind === "task" ? drawTask : drawOpposed)(table, challenge);
  return el(
    "article",
    { class: `challenge card stack ${fold && !fold.isOpen ? "folded" : ""}`, "aria-label": name, "data-id": id },
    el(
      "header",
      {},
      fold &&
        button(icon("open"), fold.toggle, {
          class: "quiet fold",
          "aria-label": `More about ${name}`,
          "aria-expanded": String(fold.isOpen),
        }),
      el("div", {}, el("h2", {}, name), el("p", { class: "small" }, status)),
      action,
      table.me.gm && crossButton(`Clear ${name}`, clear),
    ),
    body,
  );
}

export function drawChallenges(table) {
  const board = el("div", { class: "challenges" });
  // On a phone several are folded to a line each, and one at a time is opened.
  let opened = null;
  function draw() {
    const { challenges } = table.state;
    const toggle = (id) => () => {
      opened = opened === id ? null : id;
      draw();
    };
    const foldOf = ({ id }) => challenges.length > 1 && { isOpen: id === opened, toggle: toggle(id) };
    redraw(
      board,
      challenges.toReversed().map((challenge) => drawChallenge(table, challenge, foldOf(challenge))),
    );
  }
  table.onState(draw);
  return board;
}
