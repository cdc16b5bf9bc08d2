// Files that a visitor chooses. The engine reads their bytes, as it knows their encodings.
import { askEngine } from "./engine.js";

/** @param {Uint8Array} bytes */
export const base64Of = (bytes) => btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));

/**
 * A file's text. A GM's random table comes back as a game file.
 * @param {File} file
 * @returns {Promise<string>}
 */
export async function readFile(file) {
  const content = base64Of(new Uint8Array(await file.arrayBuffer()));
  return (await askEngine("page/open", { file_name: file.name, content })).text;
}
