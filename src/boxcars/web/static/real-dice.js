// Tap in dice thrown on a real table. The server holds no state: the faces so far are sent again and
// again, and each refusal says which dice are still needed.
import { cardSign, drawDie, isWorded } from "./die.js";
import { announce, button, el, show } from "./dom.js";
import { capital, valueText } from "./format.js";

const MOST_KEYS = 20;
const MOST_BLANKS = 30;
let isAsking = false;

function drawKeys({ die, faces, left, low, high }, tap) {
  const hasWords = faces?.some(isWorded);
  if (hasWords || faces?.length <= MOST_KEYS) {
    const key = (face) =>
      button(drawDie({ die, face, card: Boolean(left) }), () => tap(face), {
        "aria-label": valueText(face),
        "data-face": face,
      });
    const size = hasWords
      ? faces.filter(cardSign).length > MOST_KEYS
        ? "deck"
        : "worded"
      : faces.length > 6 && "many";
    return el("div", { class: `keypad ${size || ""}` }, faces.map(key));
  }
  const input = el("input", { type: "number", min: low, max: high, step: 1, required: true });
  const onsubmit = (event) => {
    event.preventDefault();
    tap(input.valueAsNumber);
    input.value = "";
  };
  const field = el("label", { class: "field" }, el("span", {}, `Face, from ${low} to ${high}`), input);
  return el("form", { class: "face-entry", onsubmit }, field, el("button", {}, "Enter"));
}

/**
 * Ask for real dice in a dialog. `send(faces)` makes the roll, and rejects with an error that has `needs`
 * while there are too few. It is sent dice only on Done, so that the last one too can be undone.
 *
 * `rehearse(faces)` is optional, and must answer as `send` does but record nothing. With it, the dialog
 * goes on to added dice by itself, and Done is pressed once.
 *
 * `forecast(faces, signal)` is optional too. It answers as the engine's page/forecast does, and the dialog
 * then shows how the roll stands after each die.
 *
 * Resolves with send's answer, or with null if the player gives up or a keypad is open already.
 * A mistake in the roll itself rejects, before any dialog opens.
 */
export async function askRealDice(send, rehearse, forecast) {
  if (isAsking) return null;
  isAsking = true;
  try {
    return await send([]);
  } catch (error) {
    if (!error.needs) throw error;
    return await new Promise((resolve) => openDialog({ send, rehearse, forecast }, error.needs, resolve));
  } finally {
    isAsking = false;
  }
}

function drawThrow({ needs: { die, count, who, left }, faces }) {
  const blanks = Array.from({ length: Math.min(count - faces.length, MOST_BLANKS) }, () =>
    el("span", { class: "blank" }),
  );
  const dice = faces.map((face) => drawDie({ die, face, card: Boolean(left) }));
  const whose = [who, who?.endsWith(die) ? null : die].filter(Boolean).join(" · ");
  return el("div", {}, el("p", { class: "whose" }, capital(whose)), el("div", { class: "dice" }, dice, blanks));
}

/** Whether a deck has no more of a card. */
const isSpent = ({ needs, faces }, face) =>
  Boolean(needs.left) && faces.filter((each) => each === face).length >= needs.left[needs.faces.indexOf(face)];

/** A line that shows the forecast for the latest faces. An older one is never left standing as if it were true. */
function forecastLine(forecast) {
  const node = el("div", { class: "forecast", role: "status", hidden: !forecast });
  let asking = new AbortController();
  let asked = "";

  async function follow(faces) {
    if (!forecast || asked === JSON.stringify(faces)) return;
    asked = JSON.stringify(faces);
    asking.abort();
    asking = new AbortController();
    const { signal } = asking;
    node.ariaBusy = "true";
    // The dice can be scored without it, so a failure only leaves the line empty.
    const found = await forecast(faces, signal).catch(() => null);
    if (signal.aborted) return;
    node.ariaBusy = null;
    show(
      node,
      found && [
        el("p", {}, el("b", {}, found.figure), ` ${found.caption}`),
        found.advice.map((line) => el("p", {}, line)),
      ],
    );
  }

  return { node, follow };
}

function openDialog({ send, rehearse, forecast }, firstNeeds, resolve) {
  // One for each prompt so far, with the faces tapped in answer to it.
  const throws = [{ needs: firstNeeds, faces: [] }];
  const missing = () => throws.at(-1).needs.count - throws.at(-1).faces.length;
  const facesSoFar = () => throws.flatMap(({ faces }) => faces);
  const outlook = forecastLine(forecast);
  let answer = null;
  let keysFor = null;
  let hasTyped = false;
  // Taps are handled in turn, so that a quick one is not lost while the server is asked what comes next.
  let turn = Promise.resolve();
  const inTurn = (action) => (value) => {
    turn = turn.then(async () => {
      if (!dialog.open) return;
      await action(value);
      if (dialog.open) draw();
    });
  };

  /** The answer for the faces so far, or null if more are needed or the request failed. */
  async function submit(ask) {
    show(problem);
    dialog.ariaBusy = true;
    try {
      return await ask(facesSoFar());
    } catch (error) {
      if (error.needs) throws.push({ needs: error.needs, faces: [] });
      else show(problem, error.message);
      return null;
    } finally {
      dialog.ariaBusy = false;
    }
  }

  async function add(face) {
    if (!missing() || isSpent(throws.at(-1), face)) return;
    throws.at(-1).faces.push(face);
    if (!missing() && rehearse) await submit(rehearse);
  }

  const tap = inTurn(add);
  const type = inTurn((digit) => {
    const { high, faces } = throws.at(-1).needs;
    // On a d12, a typed 1 could be the start of 10.
    return high < 10 && faces?.includes(digit) && add(digit);
  });

  const finish = inTurn(async () => {
    if (missing()) return;
    answer = await submit(send);
    if (answer) dialog.close();
  });

  const undo = inTurn(() => {
    if (!throws.at(-1).faces.length && throws.length > 1) throws.pop();
    throws.at(-1).faces.pop();
    show(problem);
  });

  function draw() {
    const { needs, faces } = throws.at(-1);
    show(prompt, missing() ? capital(needs.prompt) : "Are these right?");
    announce(missing() && faces.length ? `${missing()} to go` : prompt.textContent);
    show(entered, throws.map(drawThrow));
    outlook.follow(facesSoFar());
    (entered.querySelector(".blank") ?? entered.lastChild).scrollIntoView({ block: "nearest" });
    const pad = JSON.stringify([needs.die, needs.faces]);
    if (keysFor !== pad) show(keys, drawKeys(needs, tap));
    const focused = document.activeElement;
    for (const [place, key] of keys.querySelectorAll("[data-face]").entries())
      key.disabled = isSpent(throws.at(-1), needs.faces[place]);
    const mustMove = keysFor !== pad || focused === done || focused.matches(":disabled");
    keysFor = pad;
    keys.disabled = !missing();
    done.disabled = missing() > 0;
    if (!missing()) done.focus();
    else if (mustMove) keys.querySelector("input, button:enabled")?.focus({ preventScroll: true });
  }

  function onkeydown(event) {
    if (event.target.matches("input") || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key === "Backspace") undo();
    else if (/^\d$/.test(event.key)) type(Number(event.key));
    // Enter may come before the last digit has had its turn, and would then press a face.
    else if (event.key === "Enter" && hasTyped) finish();
    else {
      hasTyped = false;
      return;
    }
    hasTyped = true;
    event.preventDefault();
  }

  const prompt = el("h2", { id: "real-dice-prompt" });
  const entered = el("div", { class: "entered", tabindex: 0, role: "group", "aria-label": "Dice so far" });
  const problem = el("p", { class: "error", role: "alert" });
  const keys = el("fieldset");
  const done = button("Done", finish, { class: "primary" });
  const leave = () => dialog.close();
  const onclose = () => {
    removeEventListener("popstate", leave);
    dialog.remove();
    turn.then(() => resolve(answer));
  };
  const dialog = el(
    "dialog",
    { class: "real-dice", "aria-labelledby": prompt.id, onclose, onkeydown },
    el(
      "div",
      { class: "stack" },
      el("div", {}, el("p", { class: "eyebrow" }, "Real dice"), prompt),
      entered,
      outlook.node,
      problem,
      keys,
      el(
        "div",
        { class: "row ends" },
        button("Cancel", () => dialog.close(), { class: "quiet" }),
        button("Undo", undo),
        done,
      ),
    ),
  );
  // The second half of a double tap on the button that opened the dialog lands here.
  dialog.addEventListener("click", (event) => event.detail > 1 && event.stopPropagation(), {
    capture: true,
    once: true,
  });
  addEventListener("popstate", leave);
  document.body.append(dialog);
  dialog.showModal();
  draw();
}
