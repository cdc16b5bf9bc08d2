// The GM puts a slip right.
import { el, show } from "../dom.js";
import { capital } from "../format.js";
import { chip, deed, field, form, numberInput, openDialog, redraw, submitButton } from "./widgets.js";

const title = ({ by, name, text }) => `${by}'s roll of ${name ?? text}`;

/** What the GM could do about a roll now: {counted, open, cost, isReroll}. `fate` is what later events say of it. */
function choicesFor(table, event, fate) {
  const { challenges, players } = table.state;
  const roller = players.find(({ id }) => id === event.player);
  const counted = challenges.find((challenge) => challenge.counted.includes(event.seq));
  const isOpponent = challenges.some(({ opponent }) => opponent?.seq === event.seq);
  const canCount = roller && !counted && !isOpponent && !fate.replaced && (!event.hidden || fate.revealed);
  const cost =
    roller &&
    !fate.refunded &&
    [...new Set(event.spent)]
      .map((name) => table.layout?.resource(name)?.label)
      .filter(Boolean)
      .join(" and ");
  // Whoever has rolled for a task in this round may still have forgotten an earlier one.
  const takesIt = ({ awaits, round, progress, goal }) => awaits.includes(roller.id) || (progress < goal && round > 1);
  const isReroll = Boolean(event.rerolls) && !fate.struck && !fate.replaced;
  return { counted, cost, isReroll, open: canCount ? challenges.filter(takesIt) : [] };
}

export function canPutRight(table, event, fate) {
  const { counted, cost, isReroll, open } = choicesFor(table, event, fate);
  return event.kind === "roll" && Boolean(counted || cost || isReroll || open.length);
}

/** A form for one correction, which shows what the log would say before it is made. `describe()` gives the request. */
function correction(table, { fields, label, path, describe }, close, signal) {
  const effect = el("p", { class: "effect small", role: "status" });
  const node = form([fields, effect], submitButton(label), () => table.act(path, describe()).then(close));
  let asking;
  async function rehearse() {
    asking?.abort();
    asking = new AbortController();
    const options = { signal: asking.signal };
    try {
      const { message } = await table.ask(path, { ...describe(), rehearse: true }, options);
      show(effect, el("span", { class: "muted" }, "The log will say: "), message);
    } catch (error) {
      if (!options.signal.aborted) show(effect, el("span", { class: "slip" }, error.message));
    }
  }
  node.addEventListener("input", rehearse);
  table.onState(rehearse, signal);
  return node;
}

function striking({ seq }, { counted, cost, isReroll }) {
  const refund = el("input", { type: "checkbox", checked: true });
  const isRefundAlone = !counted && !isReroll;
  return {
    fields: cost && !isRefundAlone ? el("div", {}, chip(refund, `Give back its ${cost}`)) : null,
    label: counted
      ? `Strike it from ${counted.name}`
      : isRefundAlone
        ? `Strike it, and give back its ${cost}`
        : "Strike it",
    path: "/strikes",
    describe: () => ({ seq, refund: Boolean(cost) && refund.checked }),
  };
}

function counting({ seq }, { id, name, round_now: roundNow = 0 }) {
  const rounds = Array.from({ length: roundNow }, (_, place) => roundNow - place);
  const drawRound = (round) =>
    el("option", { value: round }, round === roundNow ? `Round ${round}, this one` : `Round ${round}`);
  const picker = el(
    "select",
    {},
    el("option", { value: "" }, "The round in which it was rolled"),
    rounds.map(drawRound),
  );
  return {
    fields: roundNow > 1 && field(`Round of ${name}`, picker),
    label: `Count it toward ${name}`,
    path: "/counts",
    describe: () => ({ seq, challenge: id, round: Number(picker.value) || null }),
  };
}

export function putRight(table, event, fate) {
  const choices = choicesFor(table, event, fate);
  const corrections = choices.open.map((challenge) => counting(event, challenge));
  if (choices.counted || choices.cost || choices.isReroll) corrections.unshift(striking(event, choices));
  openDialog("Put this right", (close, signal) => [
    el("p", {}, `${title(event)} stays in the log, and the log says what you did.`),
    corrections.map((each) => correction(table, each, close, signal)),
  ]);
}

export function setProgress(table, id) {
  const task = table.state.challenges.find((challenge) => challenge.id === id);
  const progress = numberInput(task.progress, 0, 10_000);
  const spent = numberInput(task.spent, 0);
  const fields = el(
    "div",
    { class: "pair" },
    field(`Progress, of ${task.goal}`, progress),
    field(`${capital(task.unit)} spent`, spent),
  );
  // Only what the GM changes is sent, so that a roll made meanwhile keeps its part in the other.
  function describe() {
    const isTimeSet = spent.valueAsNumber !== task.spent;
    const isProgressSet = progress.valueAsNumber !== task.progress || !isTimeSet;
    return {
      challenge: id,
      ...(isProgressSet && { progress: progress.valueAsNumber }),
      ...(isTimeSet && { spent: spent.valueAsNumber }),
    };
  }
  openDialog(task.name, (close, signal) =>
    correction(table, { fields, label: "Set the progress", path: "/progress", describe }, close, signal),
  );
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
