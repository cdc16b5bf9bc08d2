// The box that holds a game file, and the place of a mistake in it.
import { byId } from "../dom.js";
import { indexIn, Mirror } from "./mirror.js";

export const editor = byId("game", HTMLTextAreaElement);
export const lines = new Mirror(editor, byId("game-lines"), byId("game-frame"));

/** Where an error's formula starts in the file, or null if that is in doubt. */
export function placeOf({ text, line }) {
  const file = editor.value;
  const places = [];
  for (let at = text ? file.indexOf(text) : -1; at >= 0; at = file.indexOf(text, at + 1)) places.push(at);
  // "throw" is also part of "thrown", but only a whole formula has quotes or braces round it.
  const whole = places.filter((at) => /["'{]["'}|]/.test(file[at - 1] + file[at + text.length]));
  const found = whole.length > 0 ? whole : places;
  // A rule of several lines starts at or before its formula.
  if (line) return found.find((at) => at >= lines.startOf(line)) ?? null;
  return found.length === 1 ? found[0] : null;
}

/** Mark a mistake, and give its line if that is known. */
export function markMistake(error) {
  const at = placeOf(error);
  if (at !== null) return lines.mark(at + indexIn(error.text, error.start), at + indexIn(error.text, error.end));
  if (error.line) lines.markLine(error.line);
  return error.line ?? null;
}
