// Finding a game. The first shipped games and those last played here are always on show.
import { all, button, byId, el, show } from "../dom.js";
import { keep, recall } from "./storage.js";

const ALWAYS_SHOWN = 2;
const MOST_REMEMBERED = 2;
const NONE_FOUND = "No game has that name. Type its dice as text, or write it under “Your own game”.";
const search = byId("game-search", HTMLInputElement);
const plain = (text) =>
  text
    .normalize("NFD")
    .toLowerCase()
    .replaceAll(/[^\p{L}\p{N}]/gu, "");

/** The names of the games last played here, with the latest first. */
export const playedGames = () => recall("games") ?? [];

export function rememberGame({ name }) {
  keep("games", [...new Set([name, ...playedGames()])].slice(0, MOST_REMEMBERED));
}

export class Picker {
  #games = [];
  #first = [];
  #drawn = [];
  #current = null;
  #showsAll = false;

  constructor(pick) {
    this.pick = pick;
    search.oninput = () => this.#draw();
    search.onkeydown = (event) => {
      if (event.key !== "Enter" || !search.value) return;
      event.preventDefault();
      if (this.#drawn.length > 0) this.#choose(this.#drawn[0]);
    };
  }

  /** `games` starts with `ownCount` of the designer's own. */
  offer(games, ownCount) {
    this.#games = games.filter(({ rolls }) => rolls.length > 0);
    this.#first = games.slice(0, ALWAYS_SHOWN + ownCount);
    this.#draw();
  }

  mark(game) {
    this.#current = game;
    this.#draw();
  }

  #found() {
    const wanted = plain(search.value);
    if (!wanted) {
      const played = playedGames();
      const isHandy = (game) => this.#first.includes(game) || game === this.#current || played.includes(game.name);
      return this.#showsAll ? this.#games : this.#games.filter(isHandy);
    }
    const namesOf = ({ title, name, aliases, keywords }) => [title, name, ...aliases, ...keywords];
    const named = (fits) => this.#games.filter((game) => namesOf(game).map(plain).some(fits));
    // The best fits come first: a whole name, the start of one, and then any part.
    const byName = [
      (name) => name === wanted,
      (name) => name.startsWith(wanted),
      (name) => wanted.length > 2 && name.includes(wanted),
    ].flatMap(named);
    if (byName.length > 0) return [...new Set(byName)];
    return this.#games.filter(({ about, credit }) => plain(about + credit).includes(wanted));
  }

  #focus(game) {
    all("#picker > *")[this.#drawn.indexOf(game)]?.focus();
  }

  #choose(game) {
    search.value = "";
    this.#showsAll = false;
    rememberGame(game);
    this.pick(game);
    this.mark(game);
    this.#focus(game);
  }

  #showAll() {
    const first = this.#games.find((game) => !this.#drawn.includes(game));
    this.#showsAll = true;
    this.#draw();
    this.#focus(first);
  }

  #draw() {
    const [list, found] = [byId("picker"), this.#found()];
    const hasMore = !search.value && found.length < this.#games.length;
    // A button that is replaced in the middle of a tap misses it.
    const buttons = hasMore ? found.length + 1 : found.length;
    const isSame = buttons === list.children.length && found.every((game, place) => game === this.#drawn[place]);
    this.#drawn = found;
    if (!isSame || found.length === 0)
      show(
        list,
        found.map((game) => button(game.title, () => this.#choose(game))),
        hasMore && button(`All ${this.#games.length} games`, () => this.#showAll(), { class: "add" }),
        found.length === 0 && el("p", { class: "muted small" }, NONE_FOUND),
      );
    for (const [place, game] of found.entries())
      list.children[place].setAttribute("aria-pressed", String(game === this.#current));
  }
}
