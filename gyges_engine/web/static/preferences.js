// @ts-check
// Small things that the browser remembers. Games and studies are in the store.

const PREFIX = "gyges.1.";

/** @param {() => Storage} storage Even naming it throws, in a browser that refuses storage. */
function memory(storage) {
  return {
    /** @type {<T>(name: string, fallback: T) => T} */
    recall(name, fallback) {
      try {
        return JSON.parse(storage().getItem(PREFIX + name) ?? "null") ?? fallback;
      } catch {
        return fallback;
      }
    },
    /** @param {string} beginning */
    names(beginning) {
      try {
        const found = Object.keys(storage()).filter((each) => each.startsWith(PREFIX + beginning));
        return found.map((each) => each.slice(PREFIX.length));
      } catch {
        return [];
      }
    },
    /** @type {(name: string, value: unknown) => void} Null forgets. */
    remember(name, value) {
      try {
        if (value === null) storage().removeItem(PREFIX + name);
        else storage().setItem(PREFIX + name, JSON.stringify(value));
      } catch {
        // Such a browser just starts from the defaults each time.
      }
    },
  };
}

export const { recall, remember } = memory(() => localStorage);

/** What belongs to this tab alone, and outlives a reload of it. */
export const thisTab = memory(() => sessionStorage);
