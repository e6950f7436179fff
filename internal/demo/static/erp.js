// @ts-check
// Keeps the list of calls and documents current.

const REFRESH_MS = 1000;

/**
 * Replaces only what differs, so that a button keeps its focus and a click is not lost.
 * @param {ChildNode} shown
 * @param {ChildNode} fresh
 */
function patch(shown, fresh) {
  if (shown.isEqualNode(fresh)) return;
  const sameShell = shown.cloneNode().isEqualNode(fresh.cloneNode());
  if (!sameShell || shown.childNodes.length !== fresh.childNodes.length) {
    shown.replaceWith(fresh);
    return;
  }
  Array.from(fresh.childNodes).forEach((child, i) => patch(shown.childNodes[i], child));
}

async function refresh() {
  try {
    const response = await fetch(location.pathname);
    const fresh = new DOMParser().parseFromString(await response.text(), "text/html").getElementById("activity");
    const shown = document.getElementById("activity");
    if (shown && fresh) patch(shown, fresh);
  } catch {
    // The demo may be restarting.
  }
  setTimeout(refresh, REFRESH_MS);
}

setTimeout(refresh, REFRESH_MS);
