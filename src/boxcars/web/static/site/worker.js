// A Web Worker that runs the same Python as the server, in Pyodide. It answers each message with one.
const engine = new URL("../engine/", import.meta.url).href;
const PACKAGES = "/lib/python3.14/site-packages";
const ANSWER = `
from boxcars import jobs

def answer(job, request):
    ending, body = jobs.answer(job, request.encode())
    return int(ending), body.decode()

answer
`;
let python;
let answer;

/** @param {ArrayBuffer} archive */
function install(archive) {
  python.unpackArchive(archive, "zip", { extractDir: PACKAGES });
}

async function start({ wasm, python: library, boxcars, lock }) {
  const [{ loadPyodide }, { default: createPyodideModule }] = await Promise.all([
    import(`${engine}pyodide.js`),
    import(`${engine}pyodide.asm.js`),
  ]);
  // Pyodide asks for these two by address, but the page has fetched them already.
  self.fetch = async (address) =>
    String(address).endsWith(".wasm")
      ? new Response(wasm, { headers: { "Content-Type": "application/wasm" } })
      : new Response(library);
  python = await loadPyodide({ indexURL: engine, lockFileContents: lock, packageBaseUrl: engine, createPyodideModule });
  install(boxcars);
  answer = python.runPython(ANSWER);
}

async function handle(message) {
  if (message.start) await start(message.start);
  if (message.install) install(message.install);
  if (!message.job) return {};
  const reply = answer(message.job, message.request);
  const [ending, body] = reply.toJs();
  reply.destroy();
  return { ending, body };
}

self.onmessage = async ({ data }) => {
  try {
    postMessage(await handle(data));
  } catch (error) {
    console.warn(error);
    postMessage({ hasCrashed: true });
  }
};
