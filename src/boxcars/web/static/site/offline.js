// The service worker, which keeps one whole version of the site. scripts/build-site fills in these two values.
const VERSION = "" /* version */;
/** Each file's digest, so that a host which is half way through an update is never taken for a version. */
const FILES = {} /* files */;

/** @type {any} The types for a page and for a service worker cannot be loaded together. */
const worker = self;
const { scope } = worker.registration;
const CACHE = `${scope} ${VERSION}`;
const isManual = (path) => path.startsWith("manual/");
const isForEstimates = (path) => path.endsWith("/numpy.bin");

/** Give a file from the cache, and put it there first if it is missing. */
async function kept(path) {
  const cache = await caches.open(CACHE);
  if (!(await cache.match(path))) {
    const { body, headers } = await fetch(path, { integrity: FILES[path], cache: "no-cache" });
    // A new response, as a page cannot be opened from one that was redirected.
    await cache.put(path, new Response(body, { headers }));
  }
  return cache.match(path);
}

const keepAll = (wanted) => Promise.all(Object.keys(FILES).filter(wanted).map(kept));

async function forgetOtherVersions() {
  for (const name of await caches.keys()) if (name.startsWith(`${scope} `) && name !== CACHE) await caches.delete(name);
  await worker.clients.claim();
}

worker.addEventListener("install", (event) =>
  event.waitUntil(keepAll((path) => !isManual(path) && !isForEstimates(path))),
);
worker.addEventListener("activate", (event) => event.waitUntil(forgetOtherVersions()));
worker.addEventListener("message", (event) =>
  event.waitUntil(event.data === "take over" ? worker.skipWaiting() : keepAll(isManual)),
);
worker.addEventListener("fetch", (event) => {
  const { origin, pathname } = new URL(event.request.url);
  const path = decodeURI(`${origin}${pathname}`.replace(scope, "")).replace(/(^|\/)$/, "$1index.html");
  if (path in FILES) event.respondWith(kept(path).catch(() => fetch(event.request)));
});
