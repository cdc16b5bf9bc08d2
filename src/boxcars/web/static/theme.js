// A classic script in <head>, so that the chosen theme is set before the first paint.
// Any element with a data-theme-toggle attribute switches it.
{
  const root = document.documentElement;
  try {
    root.dataset.theme = localStorage.getItem("boxcars.theme") ?? "";
  } catch {
    // Storage is switched off: follow the system.
  }
  document.addEventListener("click", (event) => {
    if (!(event.target instanceof Element && event.target.closest("[data-theme-toggle]"))) return;
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    const next = (root.dataset.theme || system) === "dark" ? "light" : "dark";
    root.dataset.theme = next === system ? "" : next;
    try {
      localStorage.setItem("boxcars.theme", root.dataset.theme);
    } catch {
      // The choice lasts for this page only.
    }
  });
}
