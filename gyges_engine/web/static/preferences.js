// Small things that the browser remembers. Games are kept by the server.

const PREFIX = "gyges.1.";

export function recall(name, fallback) {
  try {
    return JSON.parse(localStorage.getItem(PREFIX + name)) ?? fallback;
  } catch {
    return fallback;
  }
}

export function remember(name, value) {
  try {
    localStorage.setItem(PREFIX + name, JSON.stringify(value));
  } catch {
    // A browser that refuses storage just starts from the defaults each time.
  }
}
