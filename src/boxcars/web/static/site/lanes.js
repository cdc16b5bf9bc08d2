// The engine in Web Workers. As on the server, odds have a lane of their own, so that typing never waits for them.
import { ApiError } from "../http.js";
import { archives, json } from "./downloads.js";
import { showProgress } from "./progress.js";
import { ownScript } from "./scripts.js";
import { keepForOffline } from "./updates.js";

// Time to finish for a question that nobody waits for any more. Typing leaves many, and a new worker costs more.
const GRACE = 500;
const QUICK_JOBS = ["roll", "read", "page/games", "page/open"];
const STATUSES = [200, 400, 500];
const CRASHED = "The dice engine stopped, most likely for lack of memory. Try a smaller roll, or close other tabs.";
let hasStarted = false;

class Lane {
  /** @type {Worker | null} */
  #worker = null;
  #hasNumpy = false;
  /** @type {Promise<unknown>} */
  #turn = Promise.resolve();

  /**
   * Questions take turns, and one that is withdrawn while it waits is never asked.
   * @param {{job: string, fields: any}} question
   * @param {AbortSignal} [signal]
   * @returns {Promise<{ending: number, body: string}>}
   */
  ask(question, signal) {
    const answer = this.#turn.then(() => this.#answer(question, signal));
    this.#turn = answer.catch(() => {});
    return new Promise((resolve, reject) => {
      signal?.addEventListener("abort", () => reject(signal.reason));
      answer.then(resolve, reject);
    });
  }

  /** Start the worker before it is needed. A failure is left for the first question to report. */
  warmUp() {
    this.#turn = this.#turn.then(() => this.#start()).catch(() => {});
  }

  async #answer({ job, fields }, signal) {
    signal?.throwIfAborted();
    await this.#start();
    if (fields.estimate && !this.#hasNumpy) {
      await this.#send({ install: (await archives("Loading the simulator", ["numpy"])).numpy });
      this.#hasNumpy = true;
    }
    signal?.throwIfAborted();
    return this.#send({ job, request: JSON.stringify(fields) }, signal);
  }

  async #start() {
    if (this.#worker) return;
    const files = await archives("Loading the dice engine", ["wasm", "python", "boxcars"]);
    keepForOffline();
    if (!hasStarted) showProgress("Starting the dice engine");
    this.#worker = new Worker(ownScript(import.meta.resolve("./worker.js")), { type: "module" });
    try {
      await this.#send({ start: { ...files, lock: (await json("contents")).lock } });
      hasStarted = true;
    } finally {
      showProgress(null);
    }
  }

  /** Python cannot be interrupted in a worker, so a question that is withdrawn ends the worker with it. */
  async #send(message, signal) {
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
      [this.#worker, this.#hasNumpy] = [null, false];
      if (signal?.aborted) this.warmUp();
      throw error;
    } finally {
      clearTimeout(timer);
      listening.abort();
    }
  }
}

const [quick, slow] = [new Lane(), new Lane()];
quick.warmUp();
slow.warmUp();

/**
 * Answer as the server's route of that name would.
 * @param {string} job
 * @param {any} fields
 * @param {AbortSignal} [signal]
 */
export async function ask(job, fields, signal) {
  if (job === "page/games" && !fields.game) return json("games");
  const { ending, body } = await (QUICK_JOBS.includes(job) ? quick : slow).ask({ job, fields }, signal);
  if (ending) throw new ApiError(STATUSES[ending], JSON.parse(body).error);
  return job.endsWith(".csv") ? new Blob([body], { type: "text/csv" }) : JSON.parse(body);
}
