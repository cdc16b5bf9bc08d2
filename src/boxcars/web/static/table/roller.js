// Making a roll: its text, what it counts toward, who sees it, and the server's dice or real ones.
import { button, el } from "../dom.js";
import { askRealDice } from "../real-dice.js";
import { forecastOf } from "./forecast.js";
import { usualDialect } from "./kept.js";
import { oddsPanel } from "./odds.js";
import { chip, crossButton, field, form, notationInput, onOneLine, redraw, submitButton, typedIn } from "./widgets.js";

export const INITIATIVE = "initiative";
const OWN_DIALECT = "boxcars";

/** What this player's next roll could count toward. It does so only if they aim it there. */
export function targets({ state, me }) {
  const isInOrder = state.initiative.entries.some(({ player }) => player === me.id);
  const challenges = state.challenges.filter((challenge) => challenge.awaits.includes(me.id));
  return [...challenges, ...(isInOrder ? [] : [{ id: INITIATIVE, kind: INITIATIVE, name: "Initiative" }])];
}

const aimOf = (table) => targets(table).find(({ id }) => id === table.aim);

export function aimButton(table, id, label, attributes) {
  const aim = () => {
    table.aimAt(id);
    table.emit("pane", "roll");
  };
  return button("Roll", aim, { class: table.me.gm ? null : "primary", "aria-label": label, ...attributes });
}

function onAim(table, draw, signal) {
  table.onState(draw, signal);
  table.on("aim", draw, signal);
}

export function drawAimNotice(table) {
  const node = el("div", { class: "aim-notice inline", role: "status" });
  const VERBS = { task: "adds to", opposed: "is against", [INITIATIVE]: "is for" };
  onAim(table, () => {
    const aim = aimOf(table);
    const waiting = targets(table).findLast(({ kind }) => kind === "opposed");
    if (aim)
      redraw(
        node,
        el("p", {}, `Your next roll ${VERBS[aim.kind]} `, el("b", {}, aim.name), "."),
        crossButton("Let it count toward nothing", () => table.aimAt(null)),
      );
    else
      redraw(
        node,
        waiting && [
          el("p", { "data-id": waiting.id }, el("b", {}, waiting.name), " is waiting for your roll."),
          button("Aim at it", () => table.aimAt(waiting.id)),
        ],
      );
  });
  return node;
}

function aimPicker(table, signal) {
  const picker = el("select", { onchange: () => table.aimAt(Number(picker.value) || picker.value || null) });
  onAim(
    table,
    () => {
      redraw(
        picker,
        el("option", { value: "" }, "Nothing"),
        targets(table).map(({ id, name }) => el("option", { value: id }, name)),
      );
      picker.value = aimOf(table)?.id ?? "";
    },
    signal,
  );
  const value = () =>
    picker.value === INITIATIVE ? { initiative: true } : { challenge: Number(picker.value) || undefined };
  return { node: field("Counts toward", picker), value };
}

function privacyControl(isGm) {
  if (isGm) {
    const box = el("input", { type: "checkbox" });
    const node = el("div", { class: "privacy" }, chip(box, "Hidden from the players"));
    return { node, get: () => (box.checked ? "hidden" : ""), set: (privacy) => (box.checked = privacy === "hidden") };
  }
  const choices = Object.entries({ "": "Everyone", whisper: "The GM and me", blind: "Only the GM" });
  const picker = el(
    "select",
    {},
    choices.map(([value, label]) => el("option", { value }, label)),
  );
  return { node: field("Who sees it", picker), get: () => picker.value, set: (privacy) => (picker.value = privacy) };
}

/** Who sees a roll. The pickers on the page share one choice. A dialog starts from it, and may differ for its own roll. */
export function privacyPicker(table, { isInDialog = false } = {}) {
  const { node, get, set } = privacyControl(table.me.gm);
  set(table.privacy);
  if (!isInDialog) {
    node.addEventListener("change", () => table.choosePrivacy(get()));
    table.on("privacy", set);
  }
  return { node, value: () => (get() ? { [get()]: true } : {}) };
}

/**
 * Post a roll, with the server's dice or with real ones. Gives its event, or null if the player gives up.
 * A re-roll gives the event of its `first` roll.
 */
export function sendRoll(table, path, body, isReal, first = null) {
  if (!isReal) return table.act(path, body);
  // The keypad stays open after a lost answer, and its Done must not roll again what has since landed.
  let landed;
  const send = async (faces) =>
    landed ??
    table.act(path, { ...body, faces }).catch((error) => {
      error.landed?.then((event) => (landed = event));
      throw error;
    });
  const rehearse = (faces) => table.ask(path, { ...body, faces, rehearse: true });
  return askRealDice(send, rehearse, path === "/rolls" ? forecastOf(table, first ?? body) : null);
}

/**
 * A form that ends in a throw. `describe()` gives the request. With `isFree`, the player also aims it and says who
 * sees it.
 */
export function throwForm(table, fields, path, describe, { onthrown = null, signal = undefined, isFree = false }) {
  const real = el("button", {}, "Real dice");
  const pickers = isFree ? [aimPicker(table, signal), privacyPicker(table, { isInDialog: Boolean(signal) })] : [];
  return form(
    [
      fields,
      el(
        "div",
        { class: "pair" },
        pickers.map(({ node }) => node),
      ),
    ],
    [submitButton("Roll"), real],
    async (pressed) => {
      const body = Object.assign(describe(), ...pickers.map(({ value }) => value()));
      const event = await sendRoll(table, path, body, pressed === real);
      if (!event) return;
      table.aimAt(null);
      onthrown?.();
      table.emit("rolled", event);
    },
  );
}

/** A choice of notation, which starts as the one last chosen in this browser. Boxcars' own is null. */
function dialectPicker(table) {
  const options = Object.entries(table.game.dialects).map(([name, title]) => el("option", { value: name }, title));
  const node = el("select", { "aria-label": "Dialect", onchange: () => usualDialect.set(get()) }, options);
  const get = () => (node.value === OWN_DIALECT ? null : node.value);
  function set(dialect) {
    node.value = dialect in table.game.dialects ? dialect : OWN_DIALECT;
  }
  set(usualDialect.get());
  return { node, get, set };
}

/** A text box for a roll, with its dialect and its odds beneath. `roll()` gives {text, dialect}, and `set` takes either. */
export function rollBox(table, label) {
  const input = notationInput();
  const dialects = dialectPicker(table);
  const odds = oddsPanel(table, set);
  const roll = () => ({ text: typedIn(input), dialect: dialects.get() });
  function set({ text = typedIn(input), dialect = dialects.get() }) {
    input.value = onOneLine(text);
    dialects.set(dialect);
    odds.follow(roll);
  }
  input.addEventListener("input", () => odds.follow(roll, { isTyping: true }));
  dialects.node.addEventListener("change", () => odds.follow(roll));
  const suggest = () => (input.placeholder = [table.game.example, "2d6+1"].filter(Boolean).join(" or "));
  suggest();
  table.on("game", suggest);
  return { input, set, roll, nodes: [el("div", { class: "roll-box" }, field(label, input), dialects.node), odds.node] };
}
