// A bar that says what the page is still loading.
import { byId, el, show } from "../dom.js";

/**
 * @param {string | null} what With null, the bar goes.
 * @param {number} [share] From 0 to 1, if it is known.
 */
export function showProgress(what, share) {
  show(byId("loading"), what && el("label", {}, what, el("progress", { value: share }))).hidden = !what;
}
