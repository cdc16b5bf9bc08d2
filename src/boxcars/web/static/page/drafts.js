// Game files that were edited in this browser. Each has a key of its own, so that two tabs never write
// over each other's.
import { keep, keysFrom, recall } from "./storage.js";

const newKey = () => `draft.${crypto.getRandomValues(new BigUint64Array(1))[0].toString(36)}`;

/** [{key, name, file, time}], each with the question that was being asked of it. The latest is first. */
export const allDrafts = () =>
  keysFrom("draft.")
    .map((key) => ({ ...recall(key), key }))
    .sort((a, b) => b.time - a.time);

/** The draft that was last worked on, unless it has been closed since. */
export const lastDraft = () => allDrafts().find(({ key }) => key === recall("open"));
export const closeDraft = () => keep("open", null);
export const deleteDraft = (key) => keep(key, null);

/** The part of a question that a draft keeps, or of a draft that is a question. Older drafts have only the text. */
export const questionOf = ({ text = "", dialect = "", view = "roll", show = "" }) => ({ text, dialect, view, show });

function unusedName(wanted) {
  const used = new Set(allDrafts().map(({ name }) => name));
  let name = wanted;
  for (let number = 2; used.has(name); number += 1) name = `${wanted} ${number}`;
  return name;
}

/** The file in the editor. It is stored from its first edit. */
export class Draft {
  /** Whether the last edit could not be stored. */
  isAtRisk = false;

  constructor(file, key) {
    this.file = file;
    this.key = key ?? allDrafts().find((draft) => draft.file === file)?.key ?? newKey();
  }

  get stored() {
    return recall(this.key);
  }

  /** `title` names a new draft, and `changes` has any of its fields. */
  save(title, changes) {
    if (this.stored && this.stored.file !== this.file) this.key = newKey(); // another tab has gone its own way
    const isNew = !this.stored;
    const draft = { name: unusedName(title), ...this.stored, file: this.file, ...changes, time: Date.now() };
    this.isAtRisk = !keep(this.key, draft);
    if (!this.isAtRisk) this.file = draft.file;
    keep("open", this.key);
    if (isNew) navigator.storage?.persist?.(); // or the browser may delete drafts when it likes
  }

  copy() {
    return new Draft(this.file, newKey());
  }
}
