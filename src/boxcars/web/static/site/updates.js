// Keeping the site for use with no network, and moving on to a new version of it.
import { button } from "../dom.js";
import { showNotice } from "../page/text-box.js";
import { ownScript } from "./scripts.js";

let isAsked = false;

/** @param {ServiceWorker} waiting */
function offerUpdate(waiting) {
  const update = button("Use it now", () => waiting.postMessage("take over"));
  showNotice("update", "A new version of Boxcars is ready. Your question and your drafts stay.", update);
}

/** Only a page that came over HTTPS, or from this machine, may have a service worker. */
export async function keepForOffline() {
  const workers = navigator.serviceWorker;
  if (isAsked || !workers) return;
  isAsked = true;
  // The last version's files are deleted when a new one takes over, so every tab moves on with it.
  let { controller } = workers;
  workers.addEventListener("controllerchange", () => {
    if (controller) location.reload();
    controller = workers.controller;
  });
  const registration = await workers.register(ownScript("offline.js")).catch(() => null);
  if (!registration) return;
  const check = () => registration.waiting && registration.active && offerUpdate(registration.waiting);
  const watch = () => registration.installing?.addEventListener("statechange", check);
  registration.addEventListener("updatefound", watch);
  watch();
  check();
  (await workers.ready).active.postMessage("keep the manual");
}
