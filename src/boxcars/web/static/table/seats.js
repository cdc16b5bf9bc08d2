// The seats that this browser holds: {token, table, name, invite, isLinkKept} for each table's id.
import { newSecret } from "./connection.js";

const PREFIX = "boxcars.seat.";
const CLAIM = "boxcars.claim.";
// With storage switched off, a seat lasts as long as the page.
const unstored = new Map();
const claims = new Map();

/** @returns {[string, object][]} */
function stored() {
  try {
    const mine = Object.entries(localStorage).filter(([key]) => key.startsWith(PREFIX));
    return mine.map(([key, seat]) => [key.slice(PREFIX.length), JSON.parse(seat)]);
  } catch {
    return [];
  }
}

export const seats = {
  all: () => new Map([...stored(), ...unstored]),
  get: (id) => seats.all().get(id),

  remember(id, changes) {
    const seat = { ...seats.get(id), ...changes };
    try {
      localStorage.setItem(PREFIX + id, JSON.stringify(seat));
      unstored.delete(id);
    } catch {
      unstored.set(id, seat);
    }
  },

  /** Ask for a seat with a token made here and kept until the answer, so that asking again finds the same seat. */
  async claim(place, ask) {
    let token = claims.get(place) ?? newSecret();
    try {
      token = localStorage.getItem(CLAIM + place) ?? token;
      localStorage.setItem(CLAIM + place, token);
    } catch {
      claims.set(place, token);
    }
    const seat = await ask(token);
    if (!claims.delete(place)) localStorage.removeItem(CLAIM + place);
    return seat;
  },

  forget(id) {
    if (!unstored.delete(id)) localStorage.removeItem(PREFIX + id);
  },
};
