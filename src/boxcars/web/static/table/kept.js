// What this browser keeps between visits, apart from its seats: the host's key, a dialect, and edits not yet saved.

const PREFIX = "boxcars.";
/**
 * With storage switched off or full, a thing lasts as long as the page.
 * @type {Map<string, unknown>}
 */
const unstored = new Map();

/** @param {string} name */
export function kept(name) {
  return {
    get() {
      try {
        return unstored.get(name) ?? JSON.parse(localStorage.getItem(PREFIX + name) ?? "null");
      } catch {
        return null;
      }
    },

    /** @param {unknown} value Null forgets it. */
    set(value) {
      unstored.delete(name);
      try {
        if (value === null) localStorage.removeItem(PREFIX + name);
        else localStorage.setItem(PREFIX + name, JSON.stringify(value));
      } catch {
        unstored.set(name, value);
      }
    },
  };
}

export const hostKey = kept("host-key");
export const usualDialect = kept("dialect");
