// The engine's large files. Each is fetched once, with its progress shown, and handed to every worker.
import { ApiError } from "../http.js";
import { showProgress } from "./progress.js";

const FAILED = "The dice engine could not be downloaded. Check your connection, and try again.";
/** @type {Map<string, Promise<any>>} */
const downloads = new Map();

/**
 * Remembers what `load` makes of a file. A failure is forgotten, so that asking again tries again.
 * @param {string} file
 * @param {(response: Response) => Promise<any>} load
 */
function once(file, load) {
  const attempt = async () => {
    try {
      const response = await fetch(new URL(`../engine/${file}`, import.meta.url));
      if (!response.ok) throw new Error(response.statusText);
      return await load(response);
    } catch {
      downloads.delete(file);
      throw new ApiError(0, { message: FAILED });
    }
  };
  if (!downloads.has(file)) downloads.set(file, attempt());
  return downloads.get(file);
}

/** @param {string} name */
export const json = (name) => once(`${name}.json`, (response) => response.json());

/**
 * The unpacked bytes of some archives, by name.
 * @param {string} what is loading, in words
 * @param {string[]} names
 * @returns {Promise<Record<string, ArrayBuffer>>}
 */
export async function archives(what, names) {
  const { sizes } = await json("contents");
  const total = names.reduce((sum, name) => sum + sizes[name], 0);
  let arrived = 0;
  /** @param {Response} response */
  const unpack = (response) => {
    const counter = new TransformStream({
      transform(chunk, stream) {
        arrived += chunk.length;
        showProgress(what, arrived / total);
        stream.enqueue(chunk);
      },
    });
    return new Response(response.body.pipeThrough(counter).pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
  };
  const results = await Promise.allSettled(names.map((name) => once(`${name}.bin`, unpack)));
  showProgress(null);
  const found = {};
  for (const [place, result] of results.entries()) {
    if (result.status === "rejected") throw result.reason;
    found[names[place]] = result.value;
  }
  return found;
}
