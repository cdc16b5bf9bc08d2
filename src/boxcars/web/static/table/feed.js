// The log, newest first.
import { drawRoll, TONES } from "../dice.js";
import { button, el } from "../dom.js";
import { capital } from "../format.js";
import { RECENT_EVENTS } from "./connection.js";
import { canPutRight, putRight } from "./corrections.js";
import { sendRoll } from "./roller.js";
import { avatar, badge, deed, redraw } from "./widgets.js";

// An evening's thousands of dice would slow a phone. Older events are a tap away.
const MOST_SHOWN = 150;
const PRIVACY = { whisper: "Whispered", blind: "Blind" };

function drawTime({ at }) {
  const when = new Date(at);
  const isToday = when.toDateString() === new Date().toDateString();
  const text = when.toLocaleString([], {
    hour: "numeric",
    minute: "2-digit",
    ...(!isToday && { month: "short", day: "numeric" }),
  });
  return el("time", { class: "muted", datetime: at }, text);
}

// An aimed roll is judged by the opponent, the goal or the initiative order, and a pass of its own would mislead.
const withoutPass = (roll) =>
  roll.form === "single"
    ? { ...roll, passed: null, verdict_is_value: false, verdict: capital(roll.hands[0].summary) }
    : roll;

// What a hand of cards adds up to is seldom the point of drawing it.
const asCards = (roll) => ({
  ...roll,
  reading: "",
  verdict_is_value: false,
  verdict: capital(roll.dice.map(({ face }) => face).join(", ")),
});

function drawThrow(table, event, isNew) {
  const { challenge } = event;
  const isAimed = challenge || event.initiative;
  const roller = event.roller ?? { id: event.player, name: event.by };
  const badges = [
    event.real && badge("Real dice"),
    event.dialect && badge(table.game.dialects[event.dialect] ?? event.dialect),
    event.rerolls && badge("Re-roll"),
    event.spent?.map((what) => badge(`${table.layout?.resource(what)?.label ?? capital(what)} spent`, "gold")),
    event.reveals && badge("Revealed"),
    event.hidden && badge(PRIVACY[event.privacy] ?? "Rolled hidden"),
    event.initiative && badge("Initiative"),
  ];
  return [
    el(
      "div",
      { class: "throw-head" },
      avatar(roller),
      el(
        "p",
        {},
        el("b", {}, roller.name),
        event.name ? el("span", {}, event.name) : el("code", {}, event.text),
        badges,
      ),
      drawTime(event),
    ),
    event.results.map((roll) =>
      drawRoll(event.deck ? asCards(roll) : isAimed ? withoutPass(roll) : roll, { animate: isNew, legend: false }),
    ),
    challenge && el("p", { class: `outcome ${TONES[challenge.outcome] ?? ""}` }, challenge.verdict),
    el("div", { class: "row offers" }),
  ];
}

function drawEvent(table, event, isNew) {
  const attributes = (kind) => ({ class: kind, "data-seq": event.seq });
  if (event.results)
    return el(
      "li",
      attributes(`throw card ${event.hidden ? "hidden" : ""} ${event.deck ? "dealt" : ""}`),
      drawThrow(table, event, isNew),
    );
  if (event.kind === "round" || event.kind === "evening")
    return el("li", attributes("divider eyebrow"), event.message.replace(/\.$/, ""));
  return el("li", attributes(`note ${event.hidden ? "hidden" : ""}`), el("span", {}, event.message), drawTime(event));
}

export function drawFeed(table) {
  const list = el("ol", { class: "feed", "aria-label": "Log" });
  const events = new WeakMap();
  // For each way in which an event can speak of an earlier roll, the latest such event for each roll.
  const later = Object.fromEntries(
    ["reveals", "rerolls", "strikes", "counts", "refunds", "restores"].map((field) => [field, new Map()]),
  );
  const oldest = () => events.get(list.lastChild).seq;

  function draw(event, isNew) {
    for (const [field, found] of Object.entries(later))
      if (event[field]) found.set(event[field], Math.max(event.seq, found.get(event[field]) ?? 0));
    const item = drawEvent(table, event, isNew);
    events.set(item, event);
    return item;
  }

  const fateOf = ({ seq }) => ({
    revealed: later.reveals.has(seq),
    replaced: later.rerolls.get(seq) > (later.restores.get(seq) ?? 0),
    refunded: later.refunds.has(seq),
    struck: later.strikes.get(seq) > (later.counts.get(seq) ?? 0),
    counted: later.counts.get(seq) > (later.strikes.get(seq) ?? 0),
  });

  function offerReroll(event) {
    const { seq, real } = event;
    const price = table.layout?.resources.find(({ rerolls }) => rerolls);
    const stock = seq === table.state.rerollable && price && table.me.playing?.resources[price.name];
    return (
      stock &&
      !stock.objection &&
      deed(`Re-roll for 1 ${price.label}`, () => sendRoll(table, "/rolls", { reroll: seq }, real, event))
    );
  }

  function offers(event, fate) {
    const note = fate.replaced
      ? "Replaced by a re-roll."
      : fate.struck
        ? "Struck by the GM."
        : fate.counted && "Counted by the GM afterwards.";
    return [
      note && el("span", { class: "muted small" }, note),
      event.hidden && !fate.revealed && deed("Reveal", () => table.act("/reveals", { seq: event.seq })),
      !fate.replaced && offerReroll(event),
      table.me.gm &&
        canPutRight(table, event, fate) &&
        button("Put right…", () => putRight(table, event, fateOf(event)), { class: "quiet" }),
    ];
  }

  function update() {
    for (const item of list.querySelectorAll(".throw")) {
      const event = events.get(item);
      const fate = fateOf(event);
      item.classList.toggle("replaced", fate.replaced || fate.struck);
      item.classList.toggle("overruled", fate.struck || fate.counted);
      redraw(item.querySelector(".offers"), offers(event, fate));
    }
    earlier.hidden = !list.lastChild || oldest() === 1;
  }

  async function showEarlier() {
    const before = oldest();
    const found = [];
    for (let after = Math.max(0, before - 1 - RECENT_EVENTS); after < before - 1; after = found.at(-1).seq) {
      found.push(...(await table.ask(`/log?after=${after}`)).events);
    }
    if (before !== oldest()) return;
    list.append(
      ...found
        .filter(({ seq }) => seq < before)
        .reverse()
        .map((event) => draw(event, false)),
    );
    room = list.children.length + MOST_SHOWN;
    update();
  }

  let room = MOST_SHOWN;
  const earlier = deed("Show earlier", showEarlier, { hidden: true });
  table.on("event", (event, isNew) => {
    list.prepend(draw(event, isNew));
    if (list.children.length > room) list.lastChild.remove();
    update();
  });
  table.onState(update);
  return [list, earlier];
}
