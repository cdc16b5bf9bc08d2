// The one way to ask the engine. It answers over HTTP or, in the built site, from inside this browser.
import { request } from "./http.js";

export const isInBrowser = document.documentElement.dataset.engine === "browser";

/**
 * Run one of the engine's jobs. Gives parsed JSON, or a Blob for CSV. A refusal is thrown as an ApiError.
 * @param {string} job
 * @param {object} fields
 * @param {AbortSignal} [signal]
 */
export async function askEngine(job, fields, signal) {
  if (isInBrowser) return (await import("./site/engines.js")).ask(job, fields, signal);
  return request(`/api/${job}`, fields, { signal });
}
