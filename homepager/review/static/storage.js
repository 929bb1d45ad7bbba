// Keeps the outbox past a closed tab, and the rest of a sitting past a reload.

import { collection } from "./server.js";

const PREFIX = `homepager ${collection} `;

// Any tab may send these, even a live tab's: the server stores each once.
export function storedOutbox() {
  const names = attempt(() => Object.keys(localStorage)) ?? [];
  const found = names
    .filter((name) => name.startsWith(PREFIX))
    .map((name) => attempt(() => JSON.parse(localStorage[name])));
  return found
    .filter(Boolean)
    .sort((a, b) => a.at - b.at || a.id.localeCompare(b.id, "en", { numeric: true }));
}

// Each answer has its own entry, so that tabs do not overwrite each other's. False if it failed.
export function storeOutbox(before, after) {
  return Boolean(
    attempt(() => {
      for (const each of before)
        if (!after.includes(each)) localStorage.removeItem(PREFIX + each.id);
      for (const each of after)
        if (!before.includes(each)) localStorage.setItem(PREFIX + each.id, JSON.stringify(each));
      return true;
    }),
  );
}

export function storedSession() {
  return attempt(() => JSON.parse(sessionStorage.getItem(PREFIX))) ?? {};
}

export function storeSession(session) {
  attempt(() => sessionStorage.setItem(PREFIX, JSON.stringify(session)));
}

// A browser may forbid storage, or have no room.
function attempt(use) {
  try {
    return use();
  } catch {
    return null;
  }
}
