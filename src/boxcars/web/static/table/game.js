// The table's game: choosing it, and its decks and random tables.
import { button, download, el, show } from "../dom.js";
import { readFile } from "../files.js";
import { capital } from "../format.js";
import { request } from "../http.js";
import { privacyPicker } from "./roller.js";
import { askFor, complain, confirm, deed, field, numberInput, redraw } from "./widgets.js";

const OWN = "";
const MAX_FILE_BYTES = 100_000;

async function readGame([file]) {
  if (file.size > MAX_FILE_BYTES)
    throw new Error(`${file.name} is too large: a table takes a game file of at most ${MAX_FILE_BYTES / 1000} kB.`);
  return readFile(file);
}

export async function chooseGame(table) {
  const shipped = await request("/api/games").catch(complain);
  if (!shipped) return;
  const options = shipped.games.map(({ name, title }) => el("option", { value: name }, title));
  const picker = el("select", {}, options, el("option", { value: OWN }, "A game file or a house rule…"));
  picker.value = shipped.games.some(({ name }) => name === table.game.name) ? table.game.name : OWN;
  const file = el("input", { type: "file", required: true, accept: ".toml,.txt,text/plain" });
  const own = el("div", { class: "stack" });
  const offerFile = () => show(own, picker.value === OWN && field("Its file", file));
  picker.addEventListener("change", offerFile);
  offerFile();
  const fields = [
    el(
      "p",
      { class: "muted small" },
      `The table plays ${table.game.title}. The log stays as it is, and each character is kept for its own game.`,
    ),
    field("Game", picker),
    own,
    button("Save the present game's file", () => download(`${table.game.name}.toml`, new Blob([table.game.file])), {
      class: "quiet",
    }),
  ];
  askFor("The table's game", fields, "Play this game", async () =>
    table.act("/games", picker.value === OWN ? { file: await readGame(file.files) } : { name: picker.value }),
  );
}

const titleOf = (name) => capital(name.replaceAll("_", " "));

function drawCards(table, deck) {
  const count = numberInput(1, 1, table.state.decks.find(({ name }) => name === deck).left);
  const privacy = privacyPicker(table, { isInDialog: true });
  askFor(
    `Draw from ${titleOf(deck)}`,
    el("div", { class: "pair" }, field("Cards", count), privacy.node),
    "Draw",
    async () => {
      table.emit("rolled", await table.act("/draws", { deck, count: count.valueAsNumber, ...privacy.value() }));
    },
  );
}

function drawDeck(table, { name, cards, left }) {
  const shuffle = () =>
    confirm(`Shuffle ${titleOf(name)}?`, "Every card that was drawn goes back in.", "Shuffle it", () =>
      table.act("/shuffles", { deck: name }),
    );
  return el(
    "div",
    { class: "inline resource-line" },
    el("p", {}, el("b", {}, titleOf(name)), el("span", { class: "muted small deck-left" }, `${left} of ${cards} left`)),
    table.me.gm &&
      button("Shuffle", shuffle, {
        class: "quiet",
        disabled: left === cards,
        "aria-label": `Shuffle ${titleOf(name)}`,
      }),
    button("Draw", () => drawCards(table, name), { disabled: !left, "aria-label": `Draw from ${titleOf(name)}` }),
  );
}

export function drawProps(table) {
  const decks = el("div", { class: "stack" });
  const tables = el("div", { class: "row" });
  const privacy = privacyPicker(table);
  const card = el(
    "section",
    { class: "card stack", "aria-label": "Decks and random tables" },
    decks,
    tables,
    privacy.node,
  );
  const drawTable = ({ label, text }) =>
    deed(
      label,
      async () =>
        table.emit("rolled", await table.act("/rolls", { text, name: label.slice(0, 60), ...privacy.value() })),
      { title: text },
    );
  table.onState(() => {
    redraw(
      decks,
      table.state.decks.map((deck) => drawDeck(table, deck)),
    );
    redraw(
      tables,
      table.game.tables.length > 0 && el("h2", { class: "eyebrow" }, "Random tables"),
      table.game.tables.map(drawTable),
    );
    decks.hidden = !table.state.decks.length;
    privacy.node.hidden = !table.game.tables.length;
    card.hidden = decks.hidden && privacy.node.hidden;
  });
  return card;
}
