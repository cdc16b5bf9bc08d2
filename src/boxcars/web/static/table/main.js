// The address says what to show. Secrets ride after the #, which a browser never sends to a server.
import { byId, show } from "../dom.js";
import { Table } from "./connection.js";
import { hostKey } from "./kept.js";
import { drawGone, drawInvitation, drawLobby, drawSeatOffer } from "./lobby.js";
import { drawRoom } from "./room.js";
import { seats } from "./seats.js";
import { ignoreDoubleTaps } from "./widgets.js";

let table = null;

function closeDialogs() {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
}

function route() {
  table?.leave();
  table = null;
  document.title = "Tables · Boxcars";
  closeDialogs();
  const { id, invite, host, seat: token } = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  const view = byId("view");
  if (host) {
    hostKey.set(host);
    history.replaceState(null, "", location.pathname);
  }
  if (!id) return show(view, drawLobby(sit));
  const seat = seats.get(id);
  if (token && token !== seat?.token) return show(view, drawSeatOffer(id, token, sit));
  if (!seat) return show(view, invite ? drawInvitation(id, invite, sit) : drawGone(id));
  history.replaceState(null, "", `#id=${id}`);
  // Only a page on HTTPS can ask for storage that lasts, and the browser may say no.
  navigator.storage?.persist?.();
  table = new Table(id, seat.token);
  // The seat is kept: a server that does not know it today may only be running on the wrong data.
  let isUnseated = false;
  table.on("unseated", () => {
    if (isUnseated) return;
    isUnseated = true;
    closeDialogs();
    show(view, invite ? drawInvitation(id, invite, sit) : drawGone(id));
  });
  table.on("state", () => isUnseated && route());
  show(view, drawRoom(table));
  table.follow();
}

function sit(id, seat) {
  seats.remember(id, seat);
  // The lobby stays in the history; a link with a secret in it does not.
  history[location.hash ? "replaceState" : "pushState"](null, "", `#id=${id}`);
  route();
}

ignoreDoubleTaps();
addEventListener("hashchange", route);
route();
