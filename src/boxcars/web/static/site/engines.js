// The engine in two Web Workers. Odds take turns and so keep one at most, and typing never waits for them.
import { ApiError } from "../http.js";
import { archives, json } from "./downloads.js";
import { showProgress } from "./progress.js";
import { ownScript } from "./scripts.js";
import { keepForOffline } from "./updates.js";

const MOST_WORKERS = 2;
// Time to finish for a question that nobody waits for any more. Typing leaves many, and a new worker costs more.
const GRACE = 500;
// Two workers that start together slow each other, so the second waits until the page has settled.
const SETTLED = 5000;
const QUICK_JOBS = ["roll", "read", "page/games", "page/open"];
const STATUSES = [200, 400, 500];
const CRASHED = "The dice engine stopped, most likely for lack of memory. Try a smaller roll, or close other tabs.";

/** One worker, with Python in it. */
class Engine {
  #worker = new Worker(ownScript(import.meta.resolve("./worker.js")), { type: "module" });
  hasNumpy = false;

  /**
   * Python cannot be interrupted in a worker, so a question that is withdrawn ends the worker with it.
   * After any failure the worker is gone.
   * @param {object} message
   * @param {AbortSignal} [signal]
   */
  async send(message, signal) {
    let timer;
    const listening = new AbortController();
    try {
      return await new Promise((resolve, reject) => {
        const crash = () => reject(new ApiError(500, { message: CRASHED }));
        this.#worker.onmessage = ({ data }) => (data.hasCrashed ? crash() : resolve(data));
        this.#worker.onerror = () =>
          reject(new ApiError(0, { message: "The dice engine could not start. Check your connection." }));
        const giveUp = () => {
          timer = setTimeout(() => reject(signal.reason), GRACE);
        };
        signal?.addEventListener("abort", giveUp, { signal: listening.signal });
        this.#worker.postMessage(message);
      });
    } catch (error) {
      this.#worker.terminate();
      throw error;
    } finally {
      clearTimeout(timer);
      listening.abort();
    }
  }
}

/** @type {Engine[]} */
const idle = [];
/** @type {{resolve: (engine: Engine) => void, reject: (error: unknown) => void}[]} */
const waiting = [];
/** How many engines are idle, busy or starting. */
let engines = 0;
/** @type {Promise<unknown>} */
let lastOdds = Promise.resolve();

/** Start an engine, if there is room for one. Its failure matters only to those who have no other to wait for. */
async function addEngine() {
  if (engines === MOST_WORKERS) return;
  engines += 1;
  const isAlone = engines === 1;
  try {
    const files = await archives("Loading the dice engine", ["wasm", "python", "boxcars"]);
    if (isAlone) showProgress("Starting the dice engine");
    const engine = new Engine();
    await engine.send({ start: { ...files, lock: (await json("contents")).lock } });
    giveBack(engine);
    keepForOffline();
    setTimeout(addEngine, SETTLED);
  } catch (error) {
    engines -= 1;
    if (engines === 0) for (const { reject } of waiting.splice(0)) reject(error);
  } finally {
    if (isAlone) showProgress(null);
  }
}

/** @returns {Promise<Engine>} */
async function borrow() {
  if (engines === 0) addEngine();
  return idle.pop() ?? new Promise((resolve, reject) => waiting.push({ resolve, reject }));
}

/** @param {Engine} engine */
function giveBack(engine) {
  if (waiting.length > 0) waiting.shift().resolve(engine);
  else idle.push(engine);
}

/**
 * A question that is withdrawn while it waits is never asked.
 * @param {string} job
 * @param {any} fields
 * @param {AbortSignal} [signal]
 * @returns {Promise<{ending: number, body: string}>}
 */
async function answer(job, fields, signal) {
  const simulator = fields.estimate && (await archives("Loading the simulator", ["numpy"])).numpy;
  const engine = await borrow();
  if (signal?.aborted) {
    giveBack(engine);
    throw signal.reason;
  }
  const standIn = setTimeout(addEngine, GRACE);
  try {
    const install = engine.hasNumpy ? null : simulator;
    const reply = await engine.send({ install, job, request: JSON.stringify(fields) }, signal);
    engine.hasNumpy ||= Boolean(install);
    giveBack(engine);
    return reply;
  } catch (error) {
    engines -= 1;
    addEngine();
    throw error;
  } finally {
    clearTimeout(standIn);
  }
}

/**
 * Answer as the server's route of that name would.
 * @param {string} job
 * @param {any} fields
 * @param {AbortSignal} [signal]
 */
export async function ask(job, fields, signal) {
  if (job === "page/games" && !fields.game) return json("games");
  const isQuick = QUICK_JOBS.includes(job);
  const reply = isQuick ? answer(job, fields, signal) : lastOdds.then(() => answer(job, fields, signal));
  if (!isQuick) lastOdds = reply.catch(() => {});
  const { ending, body } = await new Promise((resolve, reject) => {
    signal?.addEventListener("abort", () => reject(signal.reason));
    reply.then(resolve, reject);
  });
  if (ending) throw new ApiError(STATUSES[ending], JSON.parse(body).error);
  return job.endsWith(".csv") ? new Blob([body], { type: "text/csv" }) : JSON.parse(body);
}

addEngine();
