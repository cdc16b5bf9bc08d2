// What is seen before sitting down: opening a table, an invitation, a seat's link, or no seat at all.
import { drawDie } from "../die.js";
import { button, el, show } from "../dom.js";
import { request } from "../http.js";
import { bearer, tablePath } from "./connection.js";
import { hostKey } from "./kept.js";
import { seats } from "./seats.js";
import { confirm, field, form, submitButton, textInput } from "./widgets.js";

function drawDoor(title, words, ...cards) {
  const dice = [{ face: 3 }, { face: 6, points: 1, again: "explodes" }, { face: 5, points: 1 }];
  return el(
    "div",
    { class: "door stack" },
    el(
      "div",
      { class: "door-dice", "aria-hidden": "true" },
      dice.map((die) => drawDie({ die: "d6", ...die })),
    ),
    el("h1", {}, title),
    el("p", { class: "muted" }, words),
    cards.filter(Boolean).map((card) => el("section", { class: "card stack" }, card)),
  );
}

export function drawLobby(sit) {
  const name = textInput({ maxlength: 60, placeholder: "Thursday Hellcrashers" });
  const key = textInput({ required: false, autocapitalize: "off", spellcheck: "false" });
  const askForKey = el("div", { class: "stack" });
  async function open(token) {
    // The host's whole link will do, as well as the key at its end.
    const offered = key.value.trim().split("#host=").at(-1) || hostKey.get();
    const headers = offered ? bearer(encodeURIComponent(offered)) : {};
    try {
      const opened = await request("/api/tables", { name: name.value, token }, { headers });
      hostKey.set(offered);
      return opened;
    } catch (error) {
      if (error.status === 403) show(askForKey, field("The host's key or link", key));
      throw error;
    }
  }
  const opening = form([field("Table name", name), askForKey], submitButton("Open a table"), async () => {
    const { id, ...seat } = await seats.claim(`new.${name.value}`, open);
    sit(id, seat);
  });
  const mine = [...seats.all()].map(([id, seat]) =>
    el(
      "a",
      { class: "button seat-link", href: `#id=${id}` },
      seat.table ?? "A table",
      el("span", { class: "muted small" }, seat.name && `as ${seat.name}`),
    ),
  );
  return drawDoor(
    "One table, everyone's dice",
    "Open a table as its GM and send your players the link. Everyone sees each roll as it lands, and the table is still here next week.",
    mine.length > 0 && [el("h2", {}, "Your tables"), mine],
    opening,
  );
}

export function drawInvitation(id, invite, sit) {
  const name = textInput({ maxlength: 40, autofocus: true });
  return drawDoor(
    "You are invited to a table",
    "Give the name that the others will see. There is no account: this browser keeps your seat.",
    form(field("Your name", name), submitButton("Join the table"), async () => {
      sit(
        id,
        await seats.claim(id, (token) => request(tablePath(id, "/players"), { invite, name: name.value, token })),
      );
    }),
  );
}

export function drawSeatOffer(id, token, sit) {
  const held = seats.get(id);
  return drawDoor(
    "Take your seat here",
    "This link leads to a seat that is yours already. Keep it, in case this browser forgets the seat.",
    form(
      held && el("p", {}, `It replaces the seat that this browser holds as ${held.name}.`),
      submitButton("Take the seat"),
      async () => {
        await request(tablePath(id), null, { headers: bearer(token) }).catch((error) => {
          if (error.status !== 401) throw error;
          throw new Error(
            "This link no longer holds a seat here. A player can ask the GM for a new link, and a GM can ask the host.",
          );
        });
        sit(id, { token, invite: null, isLinkKept: true });
      },
    ),
  );
}

export function drawGone(id) {
  const forget = () =>
    confirm(
      "Forget this table?",
      "If the table does come back, this browser will have no seat at it.",
      "Forget it",
      async () => {
        seats.forget(id);
        location.hash = "";
      },
    );
  if (!seats.get(id))
    return drawDoor(
      "You have no seat at this table",
      "If you had one, open the link that you kept, or ask the GM for a new link to it: your sheet is still there. If not, ask for an invitation.",
    );
  return drawDoor(
    "You have no seat at this table",
    "The GM made a new link to it, removed it or deleted the table, or the server is running on another data folder. This browser keeps your seat, and sits down again by itself if the table comes back.",
    button("Forget this table…", forget),
  );
}
