// The GM puts a slip right.
import { el } from "../dom.js";
import { askFor, chip, deed, field, numberInput, openDialog, redraw } from "./widgets.js";

const title = ({ by, name, text }) => `${by}'s roll of ${name ?? text}`;

/** What the GM could do about a roll now: {counted, open, cost}. `fate` is what later events say of it. */
function choicesFor(table, event, fate) {
  const { challenges, players } = table.state;
  const roller = players.find(({ id }) => id === event.player);
  const counted = challenges.find((challenge) => challenge.counted.includes(event.seq));
  const isOpponent = challenges.some(({ opponent }) => opponent?.seq === event.seq);
  const canCount = roller && !counted && !isOpponent && !fate.replaced && (!event.hidden || fate.revealed);
  const cost = roller && !fate.refunded && [...new Set(event.spent)].map((name) => table.layout?.resource(name)?.label).filter(Boolean).join(" and ");
  return { counted, cost, open: canCount ? challenges.filter((challenge) => challenge.awaits.includes(roller.id)) : [] };
}

export function canPutRight(table, event, fate) {
  const { counted, cost, open } = choicesFor(table, event, fate);
  return event.kind === "roll" && Boolean(counted || cost || open.length);
}

export function putRight(table, event, fate) {
  const { counted, cost, open } = choicesFor(table, event, fate);
  const { seq } = event;
  openDialog("Put this right", (close) => {
    const refund = el("input", { type: "checkbox", checked: true });
    const act = (label, path, body) => deed(label, () => table.act(path, { seq, ...body() }).then(close));
    return [
      el("p", {}, `${title(event)} stays in the log, and the log says what you did.`),
      counted && cost && el("div", {}, chip(refund, `Give back its ${cost}`)),
      counted && act(`Strike it from ${counted.name}`, "/strikes", () => ({ refund: Boolean(cost) && refund.checked })),
      !counted && cost && act(`Strike it, and give back its ${cost}`, "/strikes", () => ({ refund: true })),
      open.map(({ id, name }) => act(`Count it toward ${name}`, "/counts", () => ({ challenge: id }))),
    ];
  });
}

export function setProgress(table, id) {
  const { name, progress, goal } = table.state.challenges.find((challenge) => challenge.id === id);
  const input = numberInput(progress, 0, 10_000);
  askFor(name, field(`Progress, of ${goal}`, input), "Set the progress", () => table.act("/progress", { challenge: id, progress: input.valueAsNumber }));
}

/** Give or take back any of a player's resources. */
export function changeResources(table, id, award) {
  const current = () => table.state.players.find((player) => player.id === id);
  openDialog(`${current().name}'s resources`, (close, signal) => {
    const list = el("div", { class: "stack" });
    function drawLine(resource) {
      const { name, label } = resource;
      const { left, full } = current().playing.resources[name];
      const take = () => table.act("/awards", { player: id, resource: name, amount: -1 });
      return el(
        "div",
        { class: "inline resource-line" },
        el("p", {}, el("b", {}, label), ` ${left} of ${full}`),
        deed("Take 1", take, { "aria-label": `Take back ${label}`, disabled: !left }),
        deed("Give 1", () => award(resource), { "aria-label": `Give ${label}` }),
      );
    }
    table.onState(() => (current()?.playing ? redraw(list, table.layout.resources.map(drawLine)) : close()), signal);
    return list;
  });
}
