// A roll's view (explain/view.py), painted as a picture: its verdict, and its dice wave by wave.
import { drawDie, drawMark, MEANINGS, marksOf } from "./die.js";
import { el } from "./dom.js";
import { capital, plural, valueText } from "./format.js";

// Past these, more pictures only slow the page down. What is left out is always counted in words.
const MOST = { dice: 300, hands: 40, rounds: 12, steps: 200 };
const LEGEND_KEYS = { success: "scores", counted: "scores", explodes: "explodes", out: "dropped" };
export const VERBS = { win: "wins", tie: "ties", lose: "loses" };
export const TONES = { win: "good", tie: "gold", lose: "bad" };

const leftOut = (count, one, many) =>
  count > 0 && el("p", { class: "muted small" }, `and ${plural(count, one, many)}, not drawn`);

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}

/** A hand's steps, with those of each turn of a loop under it as its `steps`. */
function nested(steps) {
  const open = [[]];
  for (const step of steps) {
    const entry = { ...step, steps: [] };
    open[step.depth].push(entry);
    open[step.depth + 1] = entry.steps;
  }
  return open[0];
}

const drawSum = ({ name, text, value, because }) =>
  el(
    "p",
    { class: "step-name sum" },
    name && el("b", {}, capital(name)),
    text && [" ", el("code", {}, text)],
    " = ",
    el("b", {}, valueText(value)),
    because && `, as ${because}`,
  );

function waveName(dice, before, isPartlyOld) {
  const fresh = dice[0].card ? "Drawn" : "Thrown";
  if (!before) return isPartlyOld ? "Kept" : fresh;
  if (isPartlyOld) return fresh;
  return before.every((die) => !die.again || die.again === "explodes") ? "Added" : "Again";
}

function drawWave(dice, wave, name, scoring) {
  const drawn = dice.map((die, place) =>
    el(
      "span",
      { class: "seat", style: { "--turn": Math.min(wave, 5) * 5 + Math.min(place, 6) } },
      drawDie(die, marksOf(die, scoring)),
      Math.abs(die.points) > 1 && el("span", { class: "worth" }, `×${Math.abs(die.points)}`),
      die.worth !== die.face && el("span", { class: "worth", "aria-hidden": "true" }, `= ${valueText(die.worth)}`),
    ),
  );
  return el("div", { class: "wave" }, el("span", { class: "wave-name" }, name), el("div", { class: "dice" }, drawn));
}

/** Draws one roll, keeping count of the dice drawn so far. */
class Tray {
  constructor(roll, names) {
    this.roll = roll;
    this.names = names;
    this.room = MOST.dice;
    this.stepsLeft = MOST.steps;
    this.marks = new Set();
    this.isBrief = false;
  }

  dice(all, heading, { scoring, isPartlyOld }) {
    const dice = all.slice(0, this.room);
    this.room -= dice.length;
    for (const mark of dice.flatMap((die) => marksOf(die, scoring))) this.marks.add(mark);
    const waves = [...groupBy(dice, (die) => die.wave).values()];
    return el(
      "div",
      { class: waves.length > 1 ? "pool" : "pool one-wave" },
      heading && el("p", { class: "pool-name step-name" }, heading),
      waves.map((wave, number) => drawWave(wave, number, waveName(wave, waves[number - 1], isPartlyOld), scoring)),
      leftOut(all.length - dice.length, "more die", "more dice"),
    );
  }

  /** Dice that are thrown, or looked at again. */
  throw(step, hand, isNamed) {
    const { kind, name, text, label, value, also } = step;
    const dice = step.dice ?? hand.pools[step.pool].dice.map((index) => this.roll.dice[index]);
    const scoring = step.decides ? "success" : "counted";
    const heading = [
      name && [el("b", {}, capital(name)), " "],
      text && !(name && kind === "look") && el("code", {}, text),
      label && ` ${label}`,
      value != null && [" = ", el("b", {}, valueText(value))],
      also && ` (${also})`,
    ];
    const drawn = this.dice(dice, isNamed && heading, { scoring, isPartlyOld: Boolean(step.dice) && !this.isBrief });
    drawn.classList.toggle("look", kind === "look");
    return drawn;
  }

  turn({ name, steps }, hand) {
    return el("div", { class: "turn" }, el("p", { class: "eyebrow" }, name), this.steps(steps, hand));
  }

  /** Of a long loop, the last turns. */
  steps(steps, hand) {
    const turns = steps.filter(({ kind }) => kind === "turn");
    const skipped = new Set(turns.slice(0, -MOST.rounds));
    const wanted = steps.filter((step) => !skipped.has(step));
    const shown = wanted.slice(0, Math.max(this.stepsLeft, 1));
    this.stepsLeft -= shown.length;
    const drawStep = (step) => {
      if (step.kind === "turn")
        return [step === turns[skipped.size] && leftOut(skipped.size, "earlier turn"), this.turn(step, hand)];
      if (step.kind === "state") return el("p", { class: "state" }, `${capital(step.name)}: ${step.text}`);
      if (step.kind === "sum") return drawSum(step);
      return this.throw(
        step,
        hand,
        this.stepsOf(hand).length > 1 || Boolean(step.label || (this.isBrief && step.name)),
      );
    };
    return el("div", { class: "pools" }, shown.map(drawStep), leftOut(wanted.length - shown.length, "more step"));
  }

  stepsOf(hand) {
    return this.isBrief ? hand.brief : hand.steps;
  }

  /** A hand's whole working, which is drawn when its fold is first opened. */
  working(hand) {
    if (!hand.brief || hand.steps.length < 2) return null;
    const ontoggle = () => {
      const tray = new Tray({ ...this.roll, legend: {} }, this.names);
      fold.append(tray.steps(nested(hand.steps), hand), tray.legend() || "");
    };
    const fold = el("details", { class: "working" }, el("summary", {}, "The working"));
    fold.addEventListener("toggle", ontoggle, { once: true });
    return fold;
  }

  hand(hand) {
    const verb = VERBS[hand.outcome];
    const name = this.names[hand.name] ?? capital(hand.name);
    this.isBrief = Boolean(hand.brief);
    const drawn = this.steps(nested(this.stepsOf(hand)), hand);
    return el(
      "div",
      { class: `hand ${name ? "named" : ""} ${hand.outcome ?? ""}` },
      name &&
        el(
          "div",
          { class: "hand-head" },
          el("b", {}, name),
          el("code", {}, hand.text),
          verb && el("span", { class: `badge ${TONES[hand.outcome]}` }, capital(verb)),
        ),
      !name &&
        !hand.brief &&
        hand.has_tallies &&
        hand.steps.length > 1 &&
        el("p", { class: "hand-score" }, capital(hand.summary)),
      drawn,
      name &&
        el(
          "p",
          { class: "hand-score" },
          capital(hand.summary),
          this.roll.form === "team" && hand.why && el("span", { class: "muted" }, capital(hand.why)),
        ),
      hand.notes.map((note) => el("p", { class: "muted small" }, capital(note))),
      this.roll.form !== "single" && this.working(hand),
    );
  }

  hands(hands) {
    const drawn = hands.slice(0, MOST.hands).map((hand) => this.hand(hand));
    return [el("div", { class: "hands" }, drawn), leftOut(hands.length - MOST.hands, "more member")];
  }

  single() {
    return this.roll.hands.map((hand) => this.hand(hand));
  }

  opposed() {
    const [first, second] = this.roll.hands;
    return el("div", { class: "duel" }, this.hand(first), el("span", { class: "versus" }, "vs"), this.hand(second));
  }

  team() {
    const { hands } = this.roll;
    return [
      this.hand(hands.at(-1)),
      el("span", { class: "versus" }, "against each of"),
      this.hands(hands.slice(0, -1)),
    ];
  }

  cumulative() {
    const { rounds, goal, hands } = this.roll;
    const byRound = groupBy(hands, (hand) => hand.round);
    const drawRound = ({ round, gain, progress, time }) =>
      el(
        "details",
        { class: "round", open: round === rounds.length || hands.length <= 6 },
        el(
          "summary",
          {},
          `Round ${round}`,
          el(
            "span",
            { class: "muted" },
            ` · ${valueText(gain)} gained · ${valueText(progress)} of ${goal}`,
            time && ` · ${time}`,
          ),
          drawProgress(progress, goal),
        ),
        this.hands(byRound.get(round) ?? []),
      );
    // Drawn from the last, so that the round which is open is not the one left without dice.
    const drawn = rounds.slice(-MOST.rounds).reverse().map(drawRound).reverse();
    return [leftOut(rounds.length - MOST.rounds, "earlier round"), drawn];
  }

  legend() {
    const entry = (mark) => el("li", {}, drawMark(mark), this.roll.legend?.[LEGEND_KEYS[mark]] ?? MEANINGS[mark]);
    const marks = Object.keys(MEANINGS).filter((mark) => this.marks.has(mark));
    // Each die's own label says the same to a screen reader.
    return marks.length > 0 && el("ul", { class: "legend", "aria-hidden": "true" }, marks.map(entry));
  }
}

export function drawProgress(progress, goal) {
  const share = Math.max(0, Math.min(1, progress / goal));
  return el("span", {
    class: "progress",
    "aria-hidden": "true",
    style: { "--share": Number.isNaN(share) ? 0 : share },
  });
}

function drawVerdict(roll) {
  const tone = roll.value === "tie" ? "gold" : { true: "good", false: "bad" }[roll.passed];
  // "Lose" would contradict "Guard wins".
  const isRepeated = roll.verdict_is_value || (roll.form === "opposed" && roll.hands[0].name !== "first");
  const value = capital((isRepeated && roll.headline) || valueText(roll.value));
  return el(
    "div",
    { class: value.length > 5 || isRepeated ? "verdict wordy" : "verdict" },
    el(
      "strong",
      { class: `score ${tone ?? ""} ${value.length > 3 || Number.isNaN(Number(roll.value)) ? "long" : ""}` },
      value,
    ),
    el("p", { class: isRepeated ? "verdict-text unseen" : "verdict-text" }, roll.verdict),
    isRepeated && roll.form === "opposed" && el("p", { "aria-hidden": "true" }, capital(roll.hands[0].why)),
    el("p", { class: "muted small" }, capital(roll.reading)),
    roll.comment && el("p", { class: "comment" }, roll.comment),
  );
}

/**
 * One entry of a roll's "results". `names` renames hands, as in {first: "Guard"}; `animate` tumbles the
 * dice in; `legend: false` leaves out the key to the marks.
 */
export function drawRoll(roll, { names = {}, animate = false, legend = true } = {}) {
  const tray = new Tray(roll, names);
  const dice = tray[roll.form]();
  return el(
    "div",
    { class: `roll ${roll.form} ${animate ? "tumbling" : ""}` },
    drawVerdict(roll),
    dice,
    legend && tray.legend(),
    roll.form === "single" && tray.working(roll.hands[0]),
  );
}
