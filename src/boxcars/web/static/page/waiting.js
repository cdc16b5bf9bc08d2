// A sign that the engine is slow. A quick answer shows none, so that the page does not flicker.
import { button, byId, show } from "../dom.js";
import { isInBrowser } from "../engine.js";

const PATIENCE = 600;
/** For each late answer, the way to give up on it, if there is one. */
const late = new Map();

function draw() {
  const cancel = [...late.values()].find(Boolean);
  const words = isInBrowser ? "Working it out…" : "Waiting for the server…";
  show(byId("waiting"), late.size > 0 && [words, cancel && button("Cancel", cancel)]);
}

/**
 * @template T
 * @param {Promise<T>} promise
 * @param {false | (() => void)} cancel
 */
export async function waitFor(promise, cancel) {
  const timer = setTimeout(() => {
    late.set(promise, cancel);
    draw();
  }, PATIENCE);
  try {
    return await promise;
  } finally {
    clearTimeout(timer);
    if (late.delete(promise)) draw();
  }
}
