// One table as this player sees it: its state, its stream of events, and requests that are safe to repeat.
import { ApiError, request } from "../http.js";

export const RECENT_EVENTS = 40;
// The server speaks every 3 s, so a longer silence is a dead line.
const SILENCE_MS = 7_000;
const ANSWER_MS = 10_000;
const DOUBT_MS = 60_000;

const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
// Not randomUUID: plain HTTP on a home network does not have it.
export const newSecret = () =>
  Array.from(crypto.getRandomValues(new Uint8Array(24)), (byte) => byte.toString(16).padStart(2, "0")).join("");
// With no answer, or only a proxy's, the request may or may not have been done.
const isUnanswered = (error) => [0, 502, 504].includes(error.status);

function withLookups(layout) {
  const finder = (list) => (wanted) => list.find(({ name }) => name === wanted);
  return { ...layout, field: finder(layout.fields), resource: finder(layout.resources) };
}

export const tablePath = (id, path = "") => `/api/tables/${encodeURIComponent(id)}${path}`;
export const bearer = (token) => ({ Authorization: `Bearer ${token}` });

/** Emits "state", "game", "event" (event, isNew), "line" (isUp, trouble), "aim", "privacy", "draft", "pane" (name), "rolled" (event) and "unseated". */
export class Table {
  state = null;
  sheet = null;
  game = null;
  /** The game's sheet, if it has one. */
  layout = null;
  /** What the next roll is for: a challenge's id, "initiative" or null. */
  aim = null;
  /** Who sees the next roll: "" for everyone, or else "hidden", "whisper" or "blind". */
  privacy = "";
  #handlers = new EventTarget();
  #left = new AbortController();
  #line = null;
  #seq = null;
  /** Deeds that got no answer: {key, since, land} for each. */
  #doubts = new Map();
  #refreshing = null;
  #isStale = false;
  #edits = Promise.resolve();

  constructor(id, token) {
    this.id = id;
    this.token = token;
  }

  get me() {
    return this.state.players.find((player) => player.id === this.state.you);
  }

  on(name, handler, signal = this.#left.signal) {
    this.#handlers.addEventListener(name, (/** @type {CustomEvent} */ { detail }) => handler(...detail), { signal });
  }

  /** Draw now, and again whenever the state is fetched. */
  onState(draw, signal) {
    draw();
    this.on("state", draw, signal);
  }

  emit(name, ...detail) {
    this.#handlers.dispatchEvent(new CustomEvent(name, { detail }));
  }

  aimAt(challenge) {
    this.aim = challenge;
    this.emit("aim");
  }

  choosePrivacy(privacy) {
    this.privacy = privacy;
    this.emit("privacy", privacy);
  }

  leave() {
    this.#left.abort();
    this.#line?.abort();
  }

  async ask(path, body, { method = undefined, signal = AbortSignal.timeout(ANSWER_MS) } = {}) {
    try {
      return await request(tablePath(this.id, path), body, { method, signal, headers: bearer(this.token) });
    } catch (error) {
      if (error.name !== "TimeoutError") throw error;
      throw new ApiError(0, { message: "The server did not answer in time. Check your connection." });
    }
  }

  /**
   * Post a deed. If the server cannot be reached to say whether it was done, the error has `landed`, a
   * promise of its event. Until then the deed keeps its key, so pressing again cannot do it twice.
   */
  async act(path, body = {}) {
    const deed = JSON.stringify([path, body]);
    const key = this.#doubts.get(deed)?.key ?? newSecret();
    this.#doubts.delete(deed);
    await this.#edits;
    for (let tries = 1; tries <= 3; tries++) {
      try {
        return await this.ask(path, { ...body, key });
      } catch (error) {
        if (!isUnanswered(error)) throw error;
        const event = await this.#receipt(key);
        if (event) return event;
        await pause(300 * tries);
      }
    }
    const landed = new Promise((land) => this.#doubts.set(deed, { key, since: Date.now(), land }));
    const message =
      "No answer came, so this may or may not have gone through. If it did, the log will show it. Pressing again will not do it twice.";
    throw new ApiError(0, { message, landed });
  }

  /** The event that a key led to, null if there is none, or undefined if the server does not say. */
  #receipt(key) {
    return this.ask(`/receipt?key=${key}`).then(
      ({ event }) => event,
      () => undefined,
    );
  }

  async #settleDoubts() {
    for (const [deed, { key, since, land }] of this.#doubts) {
      const event = await this.#receipt(key);
      if (event || (event === null && Date.now() > since + DOUBT_MS)) this.#doubts.delete(deed);
      if (event) land(event);
    }
  }

  /** `change(sheet)` gives the new fields. Only what differs from `seen` is changed, so another device's edits stay. */
  editSheet(change, seen) {
    const edit = this.#edits.then(async () => {
      const before = seen ?? (await this.ask("/sheet"));
      await this.ask("/sheet", { before, after: { ...before, ...change(before) } }, { method: "PATCH" });
      await this.refresh();
    });
    this.#edits = edit.catch(() => {});
    return edit;
  }

  async preview(roll, signal) {
    await this.#edits;
    return this.ask("/preview", roll, { signal });
  }

  /** Fetch the state. A burst of events costs two fetches, and an older answer never lands on a newer one. */
  refresh() {
    this.#isStale = true;
    this.#refreshing ??= (async () => {
      try {
        while (this.#isStale) {
          this.#isStale = false;
          const [state, sheet] = await Promise.all([this.ask(""), this.ask("/sheet")]);
          const game = state.game === this.game?.since ? this.game : await this.ask("/game");
          // The game changed between the two answers, and a character fits only its own.
          if (game.since !== state.game) {
            this.#isStale = true;
            continue;
          }
          const isNewGame = game !== this.game;
          Object.assign(this, { state, sheet, game }, isNewGame && { layout: game.sheet && withLookups(game.sheet) });
          if (isNewGame) this.emit("game");
          this.emit("state");
        }
      } finally {
        this.#refreshing = null;
      }
    })();
    return this.#refreshing;
  }

  /** Stay connected until `leave`, always asking for what comes after the last event seen. */
  async follow() {
    const { signal } = this.#left;
    // A phone that wakes holds a connection that may be long dead, and a hidden tab needs none.
    const redial = () => this.#line?.abort();
    document.addEventListener("visibilitychange", redial, { signal });
    addEventListener("online", redial, { signal });
    addEventListener("offline", () => this.#drop(), { signal });
    for (let failures = 0; !signal.aborted; ) {
      if (document.hidden) {
        await new Promise((resolve) => document.addEventListener("visibilitychange", resolve, { once: true }));
        continue;
      }
      this.#line = new AbortController();
      let trouble = null;
      try {
        await this.refresh();
        // The host has restored a backup, so the log on this page is no longer the table's.
        if (this.state.seq < this.#seq) return location.reload();
        this.#seq ??= Math.max(0, this.state.seq - RECENT_EVENTS);
        await this.#listen(this.#line, () => (failures = 0));
      } catch (error) {
        if (error.status === 401) this.emit("unseated");
        trouble = error.status === 503 ? error.message : null;
      }
      if (failures++) this.emit("line", false, trouble);
      await pause(Math.min(250 * failures ** 2, 3000));
    }
  }

  #drop() {
    this.emit("line", false);
    this.#line?.abort();
  }

  // EventSource cannot send a header, and a token in the address would reach proxies' logs.
  async #listen(line, onOpen) {
    const caughtUpAt = this.state.seq;
    let watchdog = setTimeout(() => this.#drop(), SILENCE_MS);
    try {
      const address = tablePath(this.id, `/events?after=${this.#seq}`);
      const response = await fetch(address, { headers: bearer(this.token), signal: line.signal });
      if (!response.ok) return;
      onOpen();
      this.emit("line", true);
      const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
      let rest = "";
      for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
        clearTimeout(watchdog);
        watchdog = setTimeout(() => this.#drop(), SILENCE_MS);
        const lines = (rest + chunk.value).split("\n");
        rest = lines.pop();
        // First, so that a roll which shows in the log is no longer in doubt.
        await this.#settleDoubts();
        for (const text of lines) if (text.startsWith("data: ")) this.#receive(JSON.parse(text.slice(6)), caughtUpAt);
        if (lines.includes(": changed")) this.refresh().catch(() => line.abort());
      }
    } finally {
      clearTimeout(watchdog);
      line.abort();
    }
  }

  #receive(event, caughtUpAt) {
    this.#seq = event.seq;
    this.emit("event", event, event.seq > caughtUpAt);
    const isPlainRoll =
      event.kind === "roll" &&
      !event.challenge &&
      !event.initiative &&
      !event.privacy &&
      !event.spent?.length &&
      !this.state.decks.length;
    const changesState = !isPlainRoll || event.player === this.state.you;
    if (changesState && event.seq > this.state.seq) this.refresh().catch(() => this.#line.abort());
  }
}
